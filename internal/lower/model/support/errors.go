// Package support implements the parts of Go that the IR has no instruction for.
// The lowering calls it by name, and it must not use what it implements.
package support

// A RuntimeError is what a failed run-time check panics with.
type RuntimeError string

func (e RuntimeError) Error() string { return string(e) }

// RuntimeError makes the type a runtime.Error.
func (e RuntimeError) RuntimeError() {}

// Unordered is true after a panic that compiled Go may raise later, after a call.
var Unordered bool
