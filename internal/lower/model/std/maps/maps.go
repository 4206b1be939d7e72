// Package maps models what the standard one leaves to the run time.
package maps

// Clone is maps.Clone.
func Clone[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return nil
	}
	clone := M{}
	for key, value := range m {
		clone[key] = value
	}
	return clone
}
