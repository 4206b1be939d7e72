package cases

import (
	"fmt"

	"github.com/checkrelay/checkrelay/prove"
)

func divide(a, b int) (quotient int, failed bool) {
	defer func() { failed = recover() != nil }()
	return a / b, false
}

func ProveRecover(p *prove.P) {
	b := p.Int("b", -3, 3)
	quotient, failed := divide(6, b)
	p.Assert("fails_on_zero", failed == (b == 0))
	p.Assert("exact", quotient*b == 6 || failed && quotient == 0)
}

func ProveDefersOnSomePaths(p *prove.P) {
	a, b, order := p.Bool("a"), p.Bool("b"), 0
	func() {
		if a {
			defer func() { order = 10*order + 1 }()
		}
		defer func() { order = 10*order + 2; _ = recover() }()
		if b {
			defer func() { order = 10*order + 3; panic("late") }()
		}
	}()
	p.Assert("order", a && b && order == 321 || a && !b && order == 21 || !a && b && order == 32 || !a && !b && order == 2)
}

// want no_trap refuted
func ProveRecoverOnlyOnSomePaths(p *prove.P) {
	forgive := p.Bool("forgive")
	defer func() {
		if forgive {
			_ = recover()
		}
	}()
	panic("always")
}

// want no_trap refuted
func ProveRecoverTooDeep(p *prove.P) {
	defer func() { func() { _ = recover() }() }()
	_ = p.Bytes("b", 0, 1)[0]
}

// want no_trap refuted
func ProveEmptyRangeCannotBeRecovered(p *prove.P) {
	defer func() { _ = recover() }()
	p.Int("n", 1, 0)
}

// want no_trap refuted
func ProveComparingIncomparables(p *prove.P) {
	var x any = 1
	if p.Bool("slice") {
		x = []int{}
	}
	y := x
	p.Assert("reflexive", x == y)
}

// want * unknown formatted text
func ProveFormattedTextIsNotGuessed(p *prove.P) {
	p.Assert("not_seven", fmt.Sprintf("%d", p.Int("n", 0, 9)) != "7")
}

// Compiled Go sets x before it divides, though the language says that it does not.
// want * unknown the order of evaluation
func ProveAssignmentCutShortByAPanic(p *prove.P) {
	x, y, n := 0, 0, p.Int("n", 0, 1)
	func() {
		defer func() { _ = recover() }()
		x, y = 1, 2/n
	}()
	p.Assert("both_or_neither", 2*x == y)
}

// want * unknown the order of evaluation
func ProveReturnCutShortByAPanic(p *prove.P) {
	var first *int
	pair := func(n int) (x, y int) {
		first = &x
		return 1, 2 / n
	}
	n := p.Int("n", 0, 1)
	func() {
		defer func() { _ = recover() }()
		pair(n)
	}()
	p.Assert("set_only_on_success", *first == n)
}
