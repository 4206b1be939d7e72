package term

import "math/big"

// MaxShift is the largest count that [Graph.Shl] and [Graph.Shr] take.
const MaxShift = 64

// apply computes a binary operation. Where it is meaningless, it gives 0.
func apply(op Op, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case Mul:
		return z.Mul(x, y)
	case BitAnd:
		return z.And(x, y)
	case BitOr:
		return z.Or(x, y)
	case BitXor:
		return z.Xor(x, y)
	case Quo, Rem:
		if y.Sign() == 0 {
			return z
		}
		if op == Quo {
			return z.Quo(x, y)
		}
		return z.Rem(x, y)
	case Shl, Shr:
		if !y.IsUint64() || y.Uint64() > MaxShift {
			return z
		}
		if op == Shl {
			return z.Lsh(x, uint(y.Uint64()))
		}
		return z.Rsh(x, uint(y.Uint64()))
	}
	panic("term: not a binary operation")
}

func (g *Graph) binary(op Op, x, y *Term, bounds Interval) *Term {
	return g.integer(Term{Op: op, Args: []*Term{x, y}, Interval: bounds})
}

// ordered puts the operands of a commutative operation in one order, a constant last.
func ordered(x, y *Term) (*Term, *Term) {
	if x.ID < y.ID {
		return y, x
	}
	return x, y
}

// Mul returns x * y.
func (g *Graph) Mul(x, y *Term) *Term {
	x, y = ordered(x, y)
	switch {
	case x.Op == Const:
		return Big(mul(x.K, y.K))
	case y.Op == Const:
		return g.scale(y.K, x)
	case y.enumerated && isLeafChoice(y):
		return g.Ite(y.Args[0], g.Mul(x, y.Args[1]), g.Mul(x, y.Args[2]))
	case x.enumerated && isLeafChoice(x):
		return g.Ite(x.Args[0], g.Mul(x.Args[1], y), g.Mul(x.Args[2], y))
	}
	return g.binary(Mul, x, y, corners(Mul, x.Interval, y.Interval))
}

// isLeafChoice reports whether an enumerated Ite is a plain list of constants, over
// which a product can be spread to keep it linear.
func isLeafChoice(t *Term) bool {
	for t.Op == Ite {
		switch {
		case t.Args[1].Op == Const:
			t = t.Args[2]
		case t.Args[2].Op == Const:
			t = t.Args[1]
		default:
			return false
		}
	}
	return true
}

// log2 returns n if t is the constant 2 to the nth.
func log2(t *Term) (int, bool) {
	if t.Op != Const || t.K.Sign() <= 0 {
		return 0, false
	}
	n := t.K.BitLen() - 1
	return n, t.K.TrailingZeroBits() == uint(n)
}

// Quo returns x / y, which is meaningful only where y is not zero.
func (g *Graph) Quo(x, y *Term) *Term {
	if x.Op == Const && y.Op == Const {
		return Big(apply(Quo, x.K, y.K))
	}
	if n, ok := log2(y); ok && (n == 0 || x.Lo.Sign() >= 0) {
		return g.Shr(x, Int(int64(n)))
	}
	bounds := Interval{neg(x.magnitude()), x.magnitude()}
	if y.Lo.Sign() >= 0 {
		bounds = corners(Quo, x.Interval, Interval{larger(y.Lo, one), larger(y.Hi, one)})
	}
	return g.binary(Quo, x, y, bounds)
}

// Rem returns x % y, which is meaningful only where y is not zero.
func (g *Graph) Rem(x, y *Term) *Term {
	switch n, power := log2(y); {
	case x.Op == Const && y.Op == Const:
		return Big(apply(Rem, x.K, y.K))
	case x.Lo.Sign() >= 0 && x.Hi.Cmp(y.Lo) < 0:
		return x
	case x.Lo.Sign() >= 0 && power:
		return g.Wrap(x, Bits(n, false))
	}
	limit := sub(y.magnitude(), one)
	return g.binary(Rem, x, y, Interval{neg(limit), limit}.Intersect(x.Hull(Interval{zero, zero})))
}

// Shl returns x << n, which is meaningful only where n is between 0 and [MaxShift].
func (g *Graph) Shl(x, n *Term) *Term {
	n = g.Within(n, Between(0, MaxShift))
	if n.Op == Const {
		return g.Mul(x, Big(apply(Shl, one, n.K)))
	}
	return g.binary(Shl, x, n, corners(Shl, x.Interval, n.Interval))
}

// Shr returns x >> n, which is meaningful only where n is between 0 and [MaxShift].
func (g *Graph) Shr(x, n *Term) *Term {
	n = g.Within(n, Between(0, MaxShift))
	if Same(n, Int(0)) {
		return x
	}
	return g.binary(Shr, x, n, corners(Shr, x.Interval, n.Interval))
}

// BitAnd returns x & y, in two's complement.
func (g *Graph) BitAnd(x, y *Term) *Term {
	x, y = ordered(x, y)
	if x.Op == Const {
		return Big(apply(BitAnd, x.K, y.K))
	}
	if x == y || Same(y, Int(-1)) {
		return x
	}
	if y.Op == Const {
		if n, ok := log2(Big(add(y.K, one))); ok {
			return g.Wrap(x, Bits(n, false))
		}
	}
	bounds := Bits(x.Hull(y.Interval).Width())
	for _, operand := range []*Term{x, y} {
		if operand.Lo.Sign() >= 0 {
			bounds = bounds.Intersect(Interval{zero, operand.Hi})
		}
	}
	return g.binary(BitAnd, x, y, bounds)
}

// BitOr returns x | y, in two's complement.
func (g *Graph) BitOr(x, y *Term) *Term {
	x, y = ordered(x, y)
	if x.Op == Const {
		return Big(apply(BitOr, x.K, y.K))
	}
	if x == y || Same(y, Int(0)) {
		return x
	}
	bounds := Bits(x.Hull(y.Interval).Width())
	if bounds.Lo.Sign() == 0 {
		bounds = Interval{larger(x.Lo, y.Lo), smaller(bounds.Hi, add(x.Hi, y.Hi))}
	}
	return g.binary(BitOr, x, y, bounds)
}

// BitXor returns x ^ y, in two's complement.
func (g *Graph) BitXor(x, y *Term) *Term {
	x, y = ordered(x, y)
	switch {
	case x.Op == Const:
		return Big(apply(BitXor, x.K, y.K))
	case x == y:
		return Int(0)
	case Same(y, Int(0)):
		return x
	}
	return g.binary(BitXor, x, y, Bits(x.Hull(y.Interval).Width()))
}

// Wrap returns x as a value of the integer type whose values [Bits] gave.
func (g *Graph) Wrap(x *Term, values Interval) *Term {
	if values.Contains(x.Interval) {
		return x
	}
	if shift := sub(values.wrap(x.Lo), x.Lo); add(x.Hi, shift).Cmp(values.Hi) <= 0 {
		return g.Add(x, Big(shift))
	}
	if x.Op == Wrap && x.Count().Cmp(values.Count()) >= 0 {
		return g.Wrap(x.Args[0], values)
	}
	return g.integer(Term{Op: Wrap, Args: []*Term{x}, Interval: values})
}

// Within returns x with a tighter interval. The result is meaningful only where x
// does lie in bounds.
func (g *Graph) Within(x *Term, bounds Interval) *Term {
	if bounds.Contains(x.Interval) {
		return x
	}
	bounds = bounds.Intersect(x.Interval)
	if x.Op == Within {
		x = x.Args[0]
	}
	return g.integer(Term{Op: Within, Args: []*Term{x}, Interval: bounds})
}
