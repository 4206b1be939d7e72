// Package bits models the errors that the standard one borrows from the run time.
package bits

type arithmeticError string

func (e arithmeticError) Error() string { return "runtime error: " + string(e) }
func (e arithmeticError) RuntimeError() {}

var (
	overflowError error = arithmeticError("integer overflow")
	divideError   error = arithmeticError("integer divide by zero")
)
