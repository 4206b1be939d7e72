package term

import (
	"math/big"

	"github.com/checkrelay/checkrelay/internal/trie"
)

// Facts are what some conditions plainly imply: a tighter interval for some terms.
// They settle most repeated tests without a solver. The zero Facts say nothing.
type Facts struct{ bounds trie.Map[*Interval] }

// factDepth bounds how far into a term facts are looked for.
const factDepth = 5

// Learn returns the facts that hold where both f and cond do.
func (g *Graph) Learn(f Facts, cond *Term) Facts { return g.learn(f, cond, true, 4*factDepth) }

func (g *Graph) learn(f Facts, cond *Term, truth bool, depth int) Facts {
	if cond.Op == Not {
		return g.learn(f, cond.Args[0], !truth, depth)
	}
	if cond.Op == Const || depth == 0 || f.bounds.Get(int64(cond.ID)) != nil {
		return f
	}
	f = f.with(cond, Bool(truth).Interval)
	switch cond.Op {
	case And:
		for i, part := range cond.Args {
			if truth || g.Decide(f, cond.Args[1-i]) == True {
				f = g.learn(f, part, truth, depth-1)
			}
		}
	case AtMost, Equal:
		if x := cond.Args[0]; x.Bounded() {
			f = g.narrow(f, x, implied(cond, truth, g.Bounds(f, x)))
		}
	}
	return f
}

// implied returns what is left of an operand's bounds once its comparison is known.
func implied(comparison *Term, truth bool, bounds Interval) Interval {
	k := comparison.K
	switch {
	case comparison.Op == Equal && truth:
		return Interval{k, k}
	case comparison.Op == AtMost && truth:
		return Interval{bounds.Lo, k}
	case comparison.Op == AtMost || k.Cmp(bounds.Lo) == 0:
		return Interval{add(k, one), bounds.Hi}
	case k.Cmp(bounds.Hi) == 0:
		return Interval{bounds.Lo, sub(k, one)}
	}
	return bounds
}

// narrow records that x lies in bounds, and, if x is a - b, what follows for a and b.
func (g *Graph) narrow(f Facts, x *Term, bounds Interval) Facts {
	f = f.with(x, bounds)
	if x.Op == Sum && len(x.Args) == 2 && x.K.Sign() == 0 && x.Coefs[0].Cmp(one) == 0 && x.Coefs[1].Cmp(minusOne) == 0 {
		a, b := x.Args[0], x.Args[1]
		f = f.with(a, bounds.PlusScaled(one, g.Bounds(f, b)))
		f = f.with(b, g.Bounds(f, a).PlusScaled(minusOne, bounds))
	}
	return f
}

func (f Facts) with(t *Term, bounds Interval) Facts {
	known := f.of(t)
	if bounds.Contains(known) {
		return f
	}
	known = known.Intersect(bounds)
	return Facts{f.bounds.Set(int64(t.ID), &known)}
}

func (f Facts) of(t *Term) Interval {
	if known := f.bounds.Get(int64(t.ID)); known != nil {
		return *known
	}
	return t.Interval
}

// Decide returns True or False if the facts settle cond, and otherwise cond.
func (g *Graph) Decide(f Facts, cond *Term) *Term {
	if decided := g.decide(f, cond, factDepth); decided != nil {
		return decided
	}
	return cond
}

func (g *Graph) decide(f Facts, cond *Term, depth int) *Term {
	if known := f.of(cond); known.Lo.Cmp(known.Hi) == 0 {
		return Bool(known.Lo.Sign() != 0)
	}
	if depth == 0 {
		return nil
	}
	switch cond.Op {
	case Not:
		if decided := g.decide(f, cond.Args[0], depth); decided != nil {
			return g.Not(decided)
		}
	case And:
		x, y := g.decide(f, cond.Args[0], depth-1), g.decide(f, cond.Args[1], depth-1)
		if x == False || y == False {
			return False
		}
		if x == y {
			return x
		}
	case Ite:
		if test := g.decide(f, cond.Args[0], depth-1); test != nil {
			return g.decide(f, branch(cond, test), depth-1)
		}
	case AtMost, Equal:
		return decideComparison(cond.Op, g.Bounds(f, cond.Args[0]), cond.K)
	}
	return nil
}

// branch returns the side of an Ite that a constant test selects.
func branch(ite, test *Term) *Term {
	if test == True {
		return ite.Args[1]
	}
	return ite.Args[2]
}

// Bounds returns an interval in which x lies wherever the facts hold.
func (g *Graph) Bounds(f Facts, x *Term) Interval { return g.bounds(f, x, factDepth) }

func (g *Graph) bounds(f Facts, x *Term, depth int) Interval {
	known := f.of(x)
	if depth == 0 || f == (Facts{}) {
		return known
	}
	switch x.Op {
	case Within:
		return known.Intersect(g.bounds(f, x.Args[0], depth-1))
	case Ite:
		if test := g.decide(f, x.Args[0], 0); test != nil {
			return known.Intersect(g.bounds(f, branch(x, test), depth-1))
		}
	case Sum:
		offset := Interval{x.K, x.K}
		total := offset
		for i, addend := range x.Args {
			total = total.PlusScaled(x.Coefs[i], g.bounds(f, addend, depth-1))
		}
		core, negated := g.split(linear{x.Args, x.Coefs, x.K})
		sign := big.NewInt(1)
		if negated {
			sign.Neg(sign)
		}
		return known.Intersect(total).Intersect(offset.PlusScaled(sign, f.of(core)))
	}
	return known
}
