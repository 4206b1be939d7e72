package term

import "math/big"

// An Interval is the integers from Lo to Hi. The zero Interval is all integers: the
// length of a history has no bound, nor has what is added to it or selected with it.
// Only sums, comparisons, Ite and Select take such terms.
type Interval struct{ Lo, Hi *big.Int }

// Bits returns the values of an integer type.
func Bits(bits int, signed bool) Interval {
	if signed {
		half := PowerOfTwo(bits - 1)
		return Interval{neg(half), sub(half, one)}
	}
	return Interval{zero, sub(PowerOfTwo(bits), one)}
}

// Between returns the integers from lo to hi.
func Between(lo, hi int64) Interval { return Interval{big.NewInt(lo), big.NewInt(hi)} }

// PowerOfTwo returns 2 to the nth.
func PowerOfTwo(n int) *big.Int { return new(big.Int).Lsh(one, uint(n)) }

// Bounded reports whether the interval has ends.
func (v Interval) Bounded() bool { return v.Lo != nil }

// Contains reports whether all of w lies in v.
func (v Interval) Contains(w Interval) bool {
	return !v.Bounded() || w.Bounded() && v.Lo.Cmp(w.Lo) <= 0 && w.Hi.Cmp(v.Hi) <= 0
}

// Intersect returns what lies in both. If that is nothing, Lo is above Hi.
func (v Interval) Intersect(w Interval) Interval {
	switch {
	case !v.Bounded():
		return w
	case !w.Bounded():
		return v
	}
	return Interval{larger(v.Lo, w.Lo), smaller(v.Hi, w.Hi)}
}

// Hull returns the least interval that holds both.
func (v Interval) Hull(w Interval) Interval {
	if !v.Bounded() || !w.Bounded() {
		return Interval{}
	}
	return Interval{smaller(v.Lo, w.Lo), larger(v.Hi, w.Hi)}
}

// Count returns the number of integers in a bounded interval.
func (v Interval) Count() *big.Int { return add(sub(v.Hi, v.Lo), one) }

// Width returns the smallest integer type that holds a bounded interval.
func (v Interval) Width() (bits int, signed bool) {
	if v.Lo.Sign() >= 0 {
		return max(1, v.Hi.BitLen()), false
	}
	return 1 + max(new(big.Int).Not(v.Lo).BitLen(), larger(v.Hi, zero).BitLen()), true
}

// wrap moves n into the interval by a multiple of its size.
func (v Interval) wrap(n *big.Int) *big.Int {
	offset := sub(n, v.Lo)
	return offset.Add(offset.Mod(offset, v.Count()), v.Lo)
}

// PlusScaled returns the interval of x + coef*y, for x in v and y in w.
func (v Interval) PlusScaled(coef *big.Int, w Interval) Interval {
	if !v.Bounded() || !w.Bounded() {
		return Interval{}
	}
	lo, hi := mul(coef, w.Lo), mul(coef, w.Hi)
	if coef.Sign() < 0 {
		lo, hi = hi, lo
	}
	return Interval{lo.Add(lo, v.Lo), hi.Add(hi, v.Hi)}
}

// corners returns the interval of an operation that is monotonic in each argument.
func corners(op Op, v, w Interval) Interval {
	a, b := apply(op, v.Lo, w.Lo), apply(op, v.Lo, w.Hi)
	c, d := apply(op, v.Hi, w.Lo), apply(op, v.Hi, w.Hi)
	return Interval{smaller(smaller(a, b), smaller(c, d)), larger(larger(a, b), larger(c, d))}
}

func (v Interval) magnitude() *big.Int { return larger(neg(v.Lo), v.Hi) }

func add(x, y *big.Int) *big.Int { return new(big.Int).Add(x, y) }
func sub(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
func mul(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
func neg(x *big.Int) *big.Int    { return new(big.Int).Neg(x) }

func smaller(x, y *big.Int) *big.Int {
	if x.Cmp(y) <= 0 {
		return x
	}
	return y
}

func larger(x, y *big.Int) *big.Int {
	if x.Cmp(y) >= 0 {
		return x
	}
	return y
}
