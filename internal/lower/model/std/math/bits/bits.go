// Package bits models the errors that the standard one borrows from the run time.
//
//nolint:unused // the real Div uses these
package bits

type arithmeticError string

func (e arithmeticError) Error() string { return "runtime error: " + string(e) }
func (e arithmeticError) RuntimeError() {}

var (
	overflowError error = arithmeticError("integer overflow")
	divideError   error = arithmeticError("integer divide by zero")
)
