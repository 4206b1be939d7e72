// Package differential holds the tests that compare the checker with the Go compiler.
// Compiled code gives the right answers; the concrete interpreter must give the same,
// and so must the solver when the inputs are symbolic.
//
// The long runs are
//
//	go test ./internal/differential -run ProgramsSolved -programs 10000 -patience 30s -timeout 0 -v
//	go test ./internal/differential -run Integer -all-pairs
package differential
