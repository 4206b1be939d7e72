// Package maps models what the standard one leaves to the run time.
package maps

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// Clone is maps.Clone.
func Clone[M ~map[K]V, K comparable, V any](m M) M { return intrinsic.CloneMap(m) }
