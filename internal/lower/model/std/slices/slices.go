// Package slices models the standard one's arithmetic on addresses.
//
//nolint:unused // the real Insert and Replace use these
package slices

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// overlaps reports whether a and b share an element: then one holds the start of the other.
func overlaps[E any](a, b []E) bool {
	if len(a) == 0 || len(b) == 0 || intrinsic.IsEmpty[E]() {
		return false
	}
	return holds(a, &b[0]) || holds(b, &a[0])
}

func holds[E any](s []E, element *E) bool {
	for i := range s {
		if &s[i] == element {
			return true
		}
	}
	return false
}
