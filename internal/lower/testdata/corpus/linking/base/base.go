// Package base is changed by two packages, neither of which imports the other.
package base

var (
	Contested string
	Ordered   string
)
