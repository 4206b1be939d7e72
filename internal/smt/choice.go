package smt

import (
	"math/big"

	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// Encodings returns the encodings that can express formula, the more promising first.
// Index arithmetic is easy as integers and hard as vectors; bit-twiddling and large
// amounts of logic over small numbers are the reverse.
func Encodings(formula *term.Term) []verdict.Encoding {
	nodes := term.Postorder(formula)
	switch p := profileOf(nodes); {
	case !p.bounded:
		return []verdict.Encoding{verdict.Integers}
	case !p.bitwise && (p.selects || p.wideArithmetic*100 > len(nodes) && p.wideArithmetic > 2*p.modular):
		return []verdict.Encoding{verdict.Integers, verdict.BitVectors}
	}
	return []verdict.Encoding{verdict.BitVectors, verdict.Integers}
}

// A profile says what a formula is made of.
type profile struct {
	bounded        bool
	selects        bool
	bitwise        bool // between two words, which integers can only do bit by bit
	nonlinear      bool
	modular        int // operations that cost vectors nothing, and integers a division or a case split
	wideArithmetic int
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
		case term.Wrap, term.Shr:
			p.modular++
		case term.BitAnd, term.BitOr, term.BitXor:
			p.modular++
			// A mask of many runs is as bad.
			p.bitwise = p.bitwise || bits > 8 && (t.Args[1].Op != term.Const || edges(t.Args[1].K) > 8)
		case term.Sum:
			if bits >= wideBits && len(t.Args) > 1 {
				p.wideArithmetic++
			}
		case term.Mul, term.Quo, term.Rem:
			if operandBits, _ := t.Args[0].Width(); max(bits, operandBits) >= wideBits {
				p.wideArithmetic++
			}
			p.nonlinear = p.nonlinear || t.Args[1].Op != term.Const || t.Args[1].K.Sign() == 0
		}
	}
	return p
}

// edges counts the places where neighbouring bits of a mask differ.
func edges(mask *big.Int) (count int) {
	for i := range mask.BitLen() {
		count += int(mask.Bit(i) ^ mask.Bit(i+1))
	}
	return count
}
