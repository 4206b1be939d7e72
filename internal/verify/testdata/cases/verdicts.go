// Package cases holds harnesses with known verdicts. A line "// want NAME STATUS [REASON]"
// above one gives a row's status and part of its reason; every other row must pass.
package cases

import "github.com/checkrelay/checkrelay/prove"

// want naive refuted
func ProveMidpoint(p *prove.P) {
	lo, hi := prove.Any[int32](p, "lo"), prove.Any[int32](p, "hi")
	p.Assume(0 <= lo && lo <= hi)
	naive, careful := (lo+hi)/2, lo+(hi-lo)/2
	p.Assert("naive", lo <= naive && naive <= hi)
	p.Assert("careful", lo <= careful && careful <= hi)
	p.Cover("wide", hi-lo > 1<<30)
}

// want * vacuous the Assume at
func ProveContradictoryAssumptions(p *prove.P) {
	x, y := prove.Any[int](p, "x"), prove.Any[int](p, "y")
	p.Assume(x*2 == 4)
	p.Assume(x+y == y)
	p.Assert("anything", false)
	p.Unreachable("never")
}

// want no_trap refuted
func ProveEmptyRange(p *prove.P) {
	lo := p.Int("lo", 0, 10)
	p.Assert("small", p.Int("n", lo, 9) < 10)
}

// want early refuted
func ProveAssumeExcusesNothingEarlier(p *prove.P) {
	x := p.Int("x", 0, 9)
	p.Assert("early", x != 3)
	p.Assume(x != 3)
	p.Assert("late", x != 3)
	p.Assert("drawn_later", p.Int("y", x+5, 20) >= 5)
}

// want first refuted
// want second refuted
func ProveAssertionsAreIndependent(p *prove.P) {
	x := p.Int("x", 0, 9)
	p.Assert("first", x != 3)
	p.Assert("second", x != 3)
}

// want dead vacuous no input reaches it
// want unmet vacuous no input meets it
// want reached refuted
func ProveReachability(p *prove.P) {
	x := p.Int("x", 0, 9)
	if x > 9 {
		p.Assert("dead", false)
		p.Unreachable("unreached")
	}
	if x == 9 {
		p.Unreachable("reached")
	}
	p.Cover("unmet", x*x == 5)
}

// want * unknown the reserved name
func ProveReservedName(p *prove.P) { p.Assert("coverage", true) }

// want * unknown both an assertion and a cover
func ProveOneNameOfTwoKinds(p *prove.P) {
	p.Cover("it", true)
	p.Assert("it", false)
}

// want no_overflow refuted
func ProveOverflow(p *prove.P) {
	x := prove.Any[uint8](p, "x")
	p.NoOverflow()
	p.Assert("wraps_back", x+1-1 == x)
}

func ProveOverflowOnlyFromThereOn(p *prove.P) {
	x := prove.Any[uint8](p, "x") * 7
	p.NoOverflow()
	p.Assert("half", x/2+1 <= 128)
}

func ProveHistoriesOfAnyLength(p *prove.P) {
	h, b := p.History("h"), p.Bytes("b", 0, 5000)
	cut := p.Int("cut", 0, len(b))
	p.AssertSame("associative", h.Append(b[:cut]).Append(b[cut:]), h.Append(b))
}

// want commutative refuted
func ProveHistoriesDiffer(p *prove.P) {
	h, a, b := p.History("h"), p.Bytes("a", 0, 500), p.Bytes("b", 0, 500)
	p.AssertSame("commutative", h.Append(a).Append(b), h.Append(b).Append(a))
}

// want * unknown unsupported
// want shallow refuted
func ProveUnsupportedOnOnePath(p *prove.P) {
	x := p.Int("x", 0, 9)
	if x == 7 {
		go func() {}()
	}
	p.Assert("fine", x != 7)
	p.Assert("shallow", x != 2)
}

func ProveUnsupportedOnNoPath(p *prove.P) {
	if x := p.Int("x", 0, 9); x*x == 7 {
		go func() {}()
	}
}
