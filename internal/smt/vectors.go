package smt

import (
	"fmt"
	"math/big"
	"math/bits"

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
		return e.sum(side{addendsOf(t), t.K}, width)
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

func (e vectors) sum(s side, width int) string {
	if len(s.addends) == 0 {
		return literal(s.offset, width)
	}
	total := e.adderTree(s.flattened(), width)
	if s.offset.Sign() != 0 {
		return call("bvadd", total, literal(s.offset, width))
	}
	return total
}

// adderTree adds in pairs, each no wider than it must be. Code that counts in parallel
// within a word adds in just that way, and the SAT solver finds what the two share.
func (e vectors) adderTree(addends []addend, width int) string {
	own, signed := side{addends, new(big.Int)}.interval().Width()
	own = min(own, width)
	if len(addends) > 1 {
		half := 1 << (bits.Len(uint(len(addends)-1)) - 1)
		return resize(call("bvadd", e.adderTree(addends[:half], own), e.adderTree(addends[half:], own)), own, signed, width)
	}
	part, size := e.low(addends[0].term, own), new(big.Int).Abs(addends[0].coef)
	if size.BitLen() > 1 {
		part = call("bvmul", literal(size, own), part)
	}
	if addends[0].coef.Sign() < 0 {
		part = call("bvneg", part)
	}
	return resize(part, own, signed, width)
}

// comparison moves what is subtracted to the other side, so that x - y <= 0 needs no adder.
func (e vectors) comparison(t *term.Term) string {
	x := t.Args[0]
	left, right := side{offset: new(big.Int)}, side{offset: t.K}
	if x.Op != term.Sum || x.K.Sign() != 0 {
		left.add(x, big.NewInt(1))
	} else {
		for i, t := range x.Args {
			if coef := x.Coefs[i]; coef.Sign() > 0 {
				left.add(t, coef)
			} else {
				right.add(t, new(big.Int).Neg(coef))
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
	return call(relation, e.sum(left, width), e.sum(right, width))
}

// A side is a sum, such as one side of a comparison.
type side struct {
	addends []addend
	offset  *big.Int
}

type addend struct {
	term *term.Term
	coef *big.Int
}

func addendsOf(sum *term.Term) []addend {
	addends := make([]addend, len(sum.Args))
	for i, t := range sum.Args {
		addends[i] = addend{t, sum.Coefs[i]}
	}
	return addends
}

func (s *side) add(t *term.Term, coef *big.Int) { s.addends = append(s.addends, addend{t, coef}) }

// maxTree is about the most addends that are put into one tree.
const maxTree = 128

// flattened opens the partial sums that the term graph starts a long sum with.
func (s side) flattened() []addend {
	addends := s.addends
	for len(addends) < maxTree {
		first := addends[0]
		if first.term.Op != term.Sum || first.term.K.Sign() != 0 || first.coef.Cmp(big.NewInt(1)) != 0 {
			break
		}
		addends = append(addendsOf(first.term), addends[1:]...)
	}
	return addends
}

func (s side) interval() term.Interval {
	total := term.Interval{Lo: s.offset, Hi: s.offset}
	for _, a := range s.addends {
		total = total.PlusScaled(a.coef, a.term.Interval)
	}
	return total
}
