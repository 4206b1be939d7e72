// Package reflectlite models the little reflection that sort.Slice and its kin use.
package reflectlite

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// A Value holds what ValueOf was given.
type Value struct{ x any }

// ValueOf is reflect.ValueOf.
func ValueOf(x any) Value { return Value{x} }

// Len returns the length of a slice.
func (v Value) Len() int {
	n := intrinsic.SliceLen(v.x)
	if n < 0 {
		intrinsic.Unsupported("reflection on what is not a slice")
	}
	return n
}

// Swapper is reflect.Swapper.
func Swapper(slice any) func(i, j int) {
	ValueOf(slice).Len()
	return func(i, j int) { intrinsic.Swap(slice, i, j) }
}
