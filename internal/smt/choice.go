package smt

import (
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// Encodings returns the encodings that can express formula, the more promising first.
// Index arithmetic is easy as integers and hard as vectors; bit-twiddling and large
// amounts of logic over small numbers are the reverse.
func Encodings(formula *term.Term) []verdict.Encoding {
	switch p := profileOf(term.Postorder(formula)); {
	case !p.bounded:
		return []verdict.Encoding{verdict.Integers}
	case !p.bitwise && (p.selects || p.wideArithmetic):
		return []verdict.Encoding{verdict.Integers, verdict.BitVectors}
	}
	return []verdict.Encoding{verdict.BitVectors, verdict.Integers}
}

// A profile says what a formula is made of.
type profile struct {
	bounded        bool
	selects        bool
	bitwise        bool
	nonlinear      bool
	wideArithmetic bool
}

// wideBits is the width from which adders and multipliers make vectors slow.
const wideBits = 12

func profileOf(nodes []*term.Term) profile {
	p := profile{bounded: true}
	for _, t := range nodes {
		if !t.Bounded() || t.Op == term.Select && t.K == nil {
			p.bounded = false
			continue
		}
		bits, _ := t.Width()
		switch t.Op {
		case term.Select:
			p.selects = true
		case term.BitAnd, term.BitOr, term.BitXor:
			p.bitwise = p.bitwise || t.Op != term.BitAnd || t.Args[1].Op != term.Const
		case term.Sum:
			p.wideArithmetic = p.wideArithmetic || bits >= wideBits && len(t.Args) > 1
		case term.Mul, term.Quo, term.Rem:
			operandBits, _ := t.Args[0].Width()
			p.wideArithmetic = p.wideArithmetic || max(bits, operandBits) >= wideBits
			p.nonlinear = p.nonlinear || t.Args[1].Op != term.Const || t.Args[1].K.Sign() == 0
		}
	}
	return p
}
