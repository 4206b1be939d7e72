package smt

import (
	"fmt"
	"math/big"

	"github.com/checkrelay/checkrelay/internal/term"
)

// vectors encodes each term as a bit-vector just wide enough for its interval, in
// two's complement if that has negative numbers. An index into 16 bytes takes 5 bits, not 64.
type vectors struct{ names names }

func (vectors) logic(nodes []*term.Term) string {
	if profileOf(nodes).selects {
		return "QF_UFBV"
	}
	return "QF_BV"
}

func (vectors) sort(values term.Interval) string {
	width, _ := values.Width()
	return fmt.Sprintf("(_ BitVec %d)", width)
}

func (vectors) inRange(symbol string, values term.Interval) string {
	width, signed := values.Width()
	if values.Contains(term.Bits(width, signed)) {
		return ""
	}
	atMost := pick(signed, "bvsle", "bvule")
	return call("and", call(atMost, literal(values.Lo, width), symbol), call(atMost, symbol, literal(values.Hi, width)))
}

func (e vectors) as(t *term.Term, values term.Interval) string {
	width, _ := values.Width()
	return e.low(t, width)
}

// low writes the lowest bits of t.
func (e vectors) low(t *term.Term, width int) string {
	if t.Op == term.Const {
		return literal(t.K, width)
	}
	own, signed := t.Width()
	return resize(e.names[t], own, signed, width)
}

func literal(n *big.Int, width int) string {
	return fmt.Sprintf("(_ bv%s %d)", new(big.Int).Mod(n, term.PowerOfTwo(width)), width)
}

func resize(x string, from int, signed bool, to int) string {
	switch {
	case to < from:
		return fmt.Sprintf("((_ extract %d 0) %s)", to-1, x)
	case to > from:
		return fmt.Sprintf("((_ %s %d) %s)", pick(signed, "sign_extend", "zero_extend"), to-from, x)
	}
	return x
}

func pick(signed bool, ifSigned, ifUnsigned string) string {
	if signed {
		return ifSigned
	}
	return ifUnsigned
}

func (e vectors) expression(t *term.Term) string {
	width, _ := t.Width()
	switch t.Op {
	case term.AtMost, term.Equal:
		return e.comparison(t)
	case term.Wrap:
		return e.modular(t.Args[0], width)
	case term.Quo:
		return e.exact(t, "bvsdiv", "bvudiv")
	case term.Rem:
		return e.exact(t, "bvsrem", "bvurem")
	case term.Shr:
		return e.exact(t, "bvashr", "bvlshr")
	}
	return e.modular(t, width)
}

// modular writes the lowest bits of t from the lowest bits of its arguments, where those suffice.
func (e vectors) modular(t *term.Term, width int) string {
	var function string
	switch t.Op {
	case term.Sum:
		return e.sum(t.Args, t.Coefs, t.K, width)
	case term.Shl:
		countWidth, _ := t.Args[1].Width()
		working := max(width, countWidth)
		return resize(call("bvshl", e.low(t.Args[0], working), e.low(t.Args[1], working)), working, false, width)
	case term.Mul:
		function = "bvmul"
	case term.BitAnd:
		function = "bvand"
	case term.BitOr:
		function = "bvor"
	case term.BitXor:
		function = "bvxor"
	default:
		return e.low(t, width)
	}
	return call(function, e.low(t.Args[0], width), e.low(t.Args[1], width))
}

// exact writes an operation that needs the whole of its arguments.
func (e vectors) exact(t *term.Term, ifSigned, ifUnsigned string) string {
	x, y := t.Args[0], t.Args[1]
	working, signed := x.Hull(y.Interval).Hull(t.Interval).Width()
	width, _ := t.Width()
	return resize(call(pick(signed, ifSigned, ifUnsigned), e.low(x, working), e.low(y, working)), working, signed, width)
}

func (e vectors) sum(addends []*term.Term, coefs []*big.Int, offset *big.Int, width int) string {
	var parts []string
	for i, addend := range addends {
		part, size := e.low(addend, width), new(big.Int).Abs(coefs[i])
		if size.BitLen() > 1 {
			part = call("bvmul", literal(size, width), part)
		}
		if coefs[i].Sign() < 0 {
			part = call("bvneg", part)
		}
		parts = append(parts, part)
	}
	if offset.Sign() != 0 || len(parts) == 0 {
		parts = append(parts, literal(offset, width))
	}
	return nary("bvadd", parts)
}

// comparison moves what is subtracted to the other side, so that x - y <= 0 needs no adder.
func (e vectors) comparison(t *term.Term) string {
	x := t.Args[0]
	left, right := side{offset: new(big.Int)}, side{offset: t.K}
	if x.Op != term.Sum || x.K.Sign() != 0 {
		left.add(x, big.NewInt(1))
	} else {
		for i, addend := range x.Args {
			if coef := x.Coefs[i]; coef.Sign() > 0 {
				left.add(addend, coef)
			} else {
				right.add(addend, new(big.Int).Neg(coef))
			}
		}
	}
	strict := t.Op == term.AtMost && t.K.Cmp(big.NewInt(-1)) == 0 && len(right.addends) > 0
	if strict {
		right.offset = new(big.Int)
	} else if t.K.Sign() < 0 && len(right.addends) > 0 {
		left.offset, right.offset = new(big.Int).Neg(t.K), new(big.Int)
	}
	width, signed := left.interval().Hull(right.interval()).Width()
	relation := "="
	if strict {
		relation = pick(signed, "bvslt", "bvult")
	} else if t.Op == term.AtMost {
		relation = pick(signed, "bvsle", "bvule")
	}
	return call(relation, e.sum(left.addends, left.coefs, left.offset, width), e.sum(right.addends, right.coefs, right.offset, width))
}

// A side of a comparison is a sum with positive coefficients.
type side struct {
	addends []*term.Term
	coefs   []*big.Int
	offset  *big.Int
}

func (s *side) add(addend *term.Term, coef *big.Int) {
	s.addends, s.coefs = append(s.addends, addend), append(s.coefs, coef)
}

func (s *side) interval() term.Interval {
	total := term.Interval{Lo: s.offset, Hi: s.offset}
	for i, addend := range s.addends {
		total = total.PlusScaled(s.coefs[i], addend.Interval)
	}
	return total
}
