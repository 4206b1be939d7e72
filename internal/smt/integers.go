package smt

import (
	"math/big"

	"github.com/checkrelay/checkrelay/internal/term"
)

// integers encodes terms as mathematical integers, with wrap-around written out.
type integers struct {
	names     names
	zeroCount map[*term.Term]int
}

func (integers) logic(nodes []*term.Term) string {
	if profileOf(nodes).nonlinear {
		return "QF_UFNIA"
	}
	return "QF_UFLIA"
}

func (integers) sort(term.Interval) string { return "Int" }

func (integers) inRange(symbol string, values term.Interval) string {
	if !values.Bounded() {
		return ""
	}
	return call("<=", numeral(values.Lo), symbol, numeral(values.Hi))
}

func (e integers) as(t *term.Term, _ term.Interval) string { return e.name(t) }

func (e integers) name(t *term.Term) string {
	if t.Op == term.Const {
		return numeral(t.K)
	}
	return e.names[t]
}

func numeral(n *big.Int) string {
	if n.Sign() < 0 {
		return call("-", new(big.Int).Neg(n).String())
	}
	return n.String()
}

func power(n int) string { return term.PowerOfTwo(n).String() }

func (e integers) expression(t *term.Term) string {
	x := e.name(t.Args[0])
	switch t.Op {
	case term.AtMost:
		return call("<=", x, numeral(t.K))
	case term.Equal:
		return call("=", x, numeral(t.K))
	case term.Sum:
		return e.sum(t)
	case term.Wrap:
		return wrapped(x, t.Args[0].Interval, t.Interval)
	case term.Mul:
		return call("*", x, e.name(t.Args[1]))
	case term.Quo:
		return e.truncating("div", t)
	case term.Rem:
		return e.truncating("mod", t)
	case term.Shl:
		return e.byCount(t.Args[1], func(n int) string { return call("*", power(n), x) })
	case term.Shr:
		return e.byCount(t.Args[1], func(n int) string { return call("div", x, power(n)) })
	case term.BitAnd:
		return e.commonBits(t.Args[0], t.Args[1])
	case term.BitOr:
		return call("-", call("+", x, e.name(t.Args[1])), e.commonBits(t.Args[0], t.Args[1]))
	case term.BitXor:
		return call("-", call("+", x, e.name(t.Args[1])), call("*", "2", e.commonBits(t.Args[0], t.Args[1])))
	}
	panic("smt: not an operation on integers")
}

func (e integers) sum(t *term.Term) string {
	var parts []string
	for i, addend := range t.Args {
		if coef := numeral(t.Coefs[i]); coef == "1" {
			parts = append(parts, e.name(addend))
		} else {
			parts = append(parts, call("*", coef, e.name(addend)))
		}
	}
	if t.K.Sign() != 0 {
		parts = append(parts, numeral(t.K))
	}
	return nary("+", parts)
}

// wrapped moves x from one interval into another. Most overflows are by one turn at
// most, and a case split on those is much easier for a solver than a modulus.
func wrapped(x string, from, into term.Interval) string {
	size, lo, hi := into.Count(), numeral(into.Lo), numeral(into.Hi)
	oneTurn := term.Interval{Lo: new(big.Int).Sub(into.Lo, size), Hi: new(big.Int).Add(into.Hi, size)}
	if !oneTurn.Contains(from) {
		return call("+", call("mod", call("-", x, lo), size.String()), lo)
	}
	result := x
	if from.Hi.Cmp(into.Hi) > 0 {
		result = call("ite", call(">", x, hi), call("-", x, size.String()), result)
	}
	if from.Lo.Cmp(into.Lo) < 0 {
		result = call("ite", call("<", x, lo), call("+", x, size.String()), result)
	}
	return result
}

// truncating gives Go's division, which agrees with SMT-LIB's when the dividend is not negative.
func (e integers) truncating(function string, t *term.Term) string {
	x, y := e.name(t.Args[0]), e.name(t.Args[1])
	if t.Args[0].Lo.Sign() >= 0 {
		return call(function, x, y)
	}
	return call("ite", call(">=", x, "0"), call(function, x, y), call("-", call(function, call("-", x), y)))
}

// byCount splits a shift by its count, which keeps it linear.
func (e integers) byCount(count *term.Term, shifted func(n int) string) string {
	lo, hi := int(count.Lo.Int64()), int(count.Hi.Int64())
	result := shifted(hi)
	for n := hi - 1; n >= lo; n-- {
		result = call("ite", call("<=", e.name(count), numeral(big.NewInt(int64(n)))), shifted(n), result)
	}
	return result
}

// commonBits writes x & y, where only y may be a constant.
func (e integers) commonBits(x, y *term.Term) string {
	width, signed := x.Hull(y.Interval).Width()
	end := width
	for _, operand := range []*term.Term{x, y} {
		if operand.Lo.Sign() >= 0 {
			end, signed = min(end, operand.Hi.BitLen()), false
		}
	}
	field := func(t *term.Term, from, to int) string {
		return call("mod", call("div", e.name(t), power(from)), power(to-from))
	}
	parts := []string{"0"}
	for bit := max(e.lowZeros(x), e.lowZeros(y)); bit < end; bit++ {
		switch from := bit; {
		case y.Op != term.Const:
			both := call("=", field(x, bit, bit+1), field(y, bit, bit+1), "1")
			parts = append(parts, call("ite", both, power(bit), "0"))
		case y.K.Bit(bit) == 1:
			for bit+1 < end && y.K.Bit(bit+1) == 1 {
				bit++
			}
			parts = append(parts, call("*", power(from), field(x, from, bit+1)))
		}
	}
	if signed {
		bothNegative := call("and", call("<", e.name(x), "0"), call("<", e.name(y), "0"))
		parts = append(parts, call("ite", bothNegative, call("-", power(width)), "0"))
	}
	return nary("+", parts)
}

// lowZeros returns how many of t's lowest bits are certainly zero. With it, hi<<8 | lo is a sum.
func (e integers) lowZeros(t *term.Term) int {
	ofConstant := func(n *big.Int) int {
		if n.Sign() == 0 {
			return term.MaxShift
		}
		return int(n.TrailingZeroBits())
	}
	if t.Op == term.Const {
		return ofConstant(t.K)
	}
	zeros, known := e.zeroCount[t]
	if known {
		return zeros
	}
	switch t.Op {
	case term.Sum:
		zeros = ofConstant(t.K)
		for i, addend := range t.Args {
			zeros = min(zeros, ofConstant(t.Coefs[i])+e.lowZeros(addend))
		}
	case term.Wrap:
		zeros = min(e.lowZeros(t.Args[0]), ofConstant(t.Count()))
	case term.BitOr, term.BitXor:
		zeros = min(e.lowZeros(t.Args[0]), e.lowZeros(t.Args[1]))
	case term.BitAnd:
		zeros = max(e.lowZeros(t.Args[0]), e.lowZeros(t.Args[1]))
	}
	e.zeroCount[t] = zeros
	return zeros
}
