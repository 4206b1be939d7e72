// Package mutants holds deliberate mistakes, one to a folder, which the
// obligations must catch. Its tests build each with the Go compiler and run its
// committed witness, so they need no solver. README.md has the format.
package mutants
