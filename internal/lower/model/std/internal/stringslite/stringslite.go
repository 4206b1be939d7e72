// Package stringslite models the helpers behind strings.Index and strings.Clone.
package stringslite

// Index is strings.Index.
func Index(s, substr string) int {
	for i := 0; i+len(substr) <= len(s); i++ {
		if s[i:i+len(substr)] == substr {
			return i
		}
	}
	return -1
}

// Clone is strings.Clone.
func Clone(s string) string { return s }
