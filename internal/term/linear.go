package term

import "math/big"

// maxAddends bounds how far sums are flattened, so that adding n terms one by one
// does not take n*n space.
const maxAddends = 12

// Add returns x + y.
func (g *Graph) Add(x, y *Term) *Term {
	if x.Op == Const && y.Op == Const {
		return Big(add(x.K, y.K))
	}
	return g.sum(linearOf(x).plusScaled(one, linearOf(y)))
}

// Sub returns x - y.
func (g *Graph) Sub(x, y *Term) *Term {
	if x.Op == Const && y.Op == Const {
		return Big(sub(x.K, y.K))
	}
	return g.sum(linearOf(x).plusScaled(minusOne, linearOf(y)))
}

func (g *Graph) scale(coef *big.Int, x *Term) *Term {
	return g.sum(linear{offset: zero}.plusScaled(coef, linearOf(x)))
}

// A linear is a sum in normal form: addends ascend by ID, and no coefficient is zero.
type linear struct {
	addends []*Term
	coefs   []*big.Int
	offset  *big.Int
}

func linearOf(t *Term) linear {
	switch {
	case t.Op == Const:
		return linear{offset: t.K}
	case t.Op == Sum && len(t.Args) <= maxAddends:
		return linear{t.Args, t.Coefs, t.K}
	}
	return linear{[]*Term{t}, []*big.Int{one}, zero}
}

func (x linear) plusScaled(factor *big.Int, y linear) linear {
	result := linear{offset: add(x.offset, mul(factor, y.offset))}
	put := func(addend *Term, coef *big.Int) {
		if coef.Sign() != 0 {
			result.addends, result.coefs = append(result.addends, addend), append(result.coefs, coef)
		}
	}
	i := 0
	for j, addend := range y.addends {
		for ; i < len(x.addends) && x.addends[i].ID < addend.ID; i++ {
			put(x.addends[i], x.coefs[i])
		}
		coef := mul(factor, y.coefs[j])
		if i < len(x.addends) && x.addends[i] == addend {
			coef.Add(coef, x.coefs[i])
			i++
		}
		put(addend, coef)
	}
	for ; i < len(x.addends); i++ {
		put(x.addends[i], x.coefs[i])
	}
	return result
}

func (g *Graph) sum(l linear) *Term {
	if len(l.addends) == 1 && l.offset.Sign() == 0 && l.coefs[0].Cmp(one) == 0 {
		return l.addends[0]
	}
	bounds := Interval{l.offset, l.offset}
	for i, addend := range l.addends {
		bounds = bounds.PlusScaled(l.coefs[i], addend.Interval)
	}
	return g.integer(Term{Op: Sum, Args: l.addends, Coefs: l.coefs, K: l.offset, Interval: bounds})
}

// split writes l as offset + core, or as offset - core if negated. A core has no
// offset and a positive first coefficient, so that x < y and y <= x+1 share one.
func (g *Graph) split(l linear) (core *Term, negated bool) {
	l.offset = zero
	if len(l.coefs) > 0 && l.coefs[0].Sign() < 0 {
		return g.sum(linear{offset: zero}.plusScaled(minusOne, l)), true
	}
	return g.sum(l), false
}

// AtMost returns x <= y.
func (g *Graph) AtMost(x, y *Term) *Term {
	if x.Bounded() && y.Bounded() && (x.Hi.Cmp(y.Lo) <= 0 || x.Lo.Cmp(y.Hi) > 0) {
		return Bool(x.Hi.Cmp(y.Lo) <= 0)
	}
	difference := linearOf(x).plusScaled(minusOne, linearOf(y))
	core, negated := g.split(difference)
	if negated {
		return g.Not(g.compare(AtMost, core, sub(difference.offset, one)))
	}
	return g.compare(AtMost, core, neg(difference.offset))
}

// Less returns x < y.
func (g *Graph) Less(x, y *Term) *Term { return g.Not(g.AtMost(y, x)) }

// Equal returns x == y, for two integers or two booleans.
func (g *Graph) Equal(x, y *Term) *Term {
	switch {
	case x.Op == Const && y.Op == Const || x == y:
		return Bool(Same(x, y))
	case x.IsBool:
		return g.Ite(x, y, g.Not(y))
	}
	difference := linearOf(x).plusScaled(minusOne, linearOf(y))
	core, negated := g.split(difference)
	if negated {
		return g.compare(Equal, core, difference.offset)
	}
	return g.compare(Equal, core, neg(difference.offset))
}

// Min returns the lesser of x and y.
func (g *Graph) Min(x, y *Term) *Term {
	return g.Within(g.Ite(g.AtMost(x, y), x, y), Interval{smaller(x.Lo, y.Lo), smaller(x.Hi, y.Hi)})
}

// Max returns the greater of x and y.
func (g *Graph) Max(x, y *Term) *Term {
	return g.Within(g.Ite(g.AtMost(x, y), y, x), Interval{larger(x.Lo, y.Lo), larger(x.Hi, y.Hi)})
}

// In returns whether x lies in bounds.
func (g *Graph) In(x *Term, bounds Interval) *Term {
	return g.And(g.AtMost(Big(bounds.Lo), x), g.AtMost(x, Big(bounds.Hi)))
}

type comparison struct {
	op Op
	x  *Term
	k  int64
}

func (g *Graph) compare(op Op, x *Term, k *big.Int) *Term {
	if decided := decideComparison(op, x.Interval, k); decided != nil {
		return decided
	}
	if !x.enumerated || !k.IsInt64() {
		return g.boolean(Term{Op: op, Args: []*Term{x}, K: k})
	}
	// Comparing each constant instead turns enumerations and state machines into pure logic.
	key := comparison{op, x, k.Int64()}
	if g.compared[key] == nil {
		result := g.Ite(x.Args[0], g.compare(op, x.Args[1], k), g.compare(op, x.Args[2], k))
		if g.compared == nil {
			g.compared = map[comparison]*Term{}
		}
		g.compared[key] = result
	}
	return g.compared[key]
}

// decideComparison returns the comparison's value if bounds settles it, or else nil.
func decideComparison(op Op, bounds Interval, k *big.Int) *Term {
	switch {
	case !bounds.Bounded():
		return nil
	case k.Cmp(bounds.Lo) < 0:
		return False
	case op == AtMost && k.Cmp(bounds.Hi) >= 0:
		return True
	case op == Equal && k.Cmp(bounds.Hi) > 0:
		return False
	case op == Equal && bounds.Lo.Cmp(bounds.Hi) == 0:
		return True
	}
	return nil
}
