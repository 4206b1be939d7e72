// Package midpoint has the bug of many binary searches: the sum overflows.
package midpoint

import "github.com/checkrelay/checkrelay/prove"

// Midpoint returns the index halfway from lo to hi.
func Midpoint(lo, hi int32) int32 {
	return (lo + hi) / 2
}

// ProveMidpoint asks that the midpoint lies between its ends.
func ProveMidpoint(p *prove.P) {
	lo, hi := prove.Any[int32](p, "lo"), prove.Any[int32](p, "hi")
	p.Assume(0 <= lo && lo <= hi)
	mid := Midpoint(lo, hi)
	p.Assert("in_range", lo <= mid && mid <= hi)
}
