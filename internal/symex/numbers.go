package symex

import (
	"fmt"
	"math"
	"math/big"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// integerOp computes a binary operation whose result is of the given type.
func (m *machine) integerOp(instr *ir.Instr, id ir.TypeID, x, y *term.Term) *term.Term {
	switch instr.Op {
	case ir.OpAdd:
		return m.checkedWrap(instr, id, m.Add(x, y))
	case ir.OpSub, ir.OpNeg:
		return m.checkedWrap(instr, id, m.Sub(x, y))
	case ir.OpMul:
		return m.checkedWrap(instr, id, m.Mul(m.tighten(x), m.tighten(y)))
	case ir.OpDiv, ir.OpRem:
		m.trapIf(m.Equal(y, zeroTerm))
		if x, y = m.tighten(x), m.tighten(y); instr.Op == ir.OpRem {
			return m.Rem(x, y)
		}
		return m.wrap(id, m.Quo(x, y))
	case ir.OpShl, ir.OpShr:
		m.trapIf(m.Less(y, zeroTerm))
		count := m.Min(m.tighten(y), term.Int(int64(m.program.Types[id].Bits)))
		if instr.Op == ir.OpShr {
			return m.Shr(x, count)
		}
		return m.wrap(id, m.Shl(x, count))
	case ir.OpAnd:
		return m.BitAnd(x, y)
	case ir.OpOr:
		return m.BitOr(x, y)
	}
	return m.BitXor(x, y)
}

// wrap makes a mathematical result a value of an integer type.
func (m *machine) wrap(id ir.TypeID, exact *term.Term) *term.Term {
	values := m.ranges[id]
	if !values.Contains(exact.Interval) {
		if tight := m.tighten(exact); values.Contains(tight.Interval) {
			return tight
		}
	}
	return m.Wrap(exact, values)
}

func (m *machine) checkedWrap(instr *ir.Instr, id ir.TypeID, exact *term.Term) *term.Term {
	if m.checksOverflow != term.False && instr.Index != ir.Wraps {
		wraps := m.Not(m.In(exact, m.ranges[id]))
		m.violate(m.obligation(ir.NoOverflow, verdict.Assertion), m.And(m.checksOverflow, wraps))
	}
	return m.wrap(id, exact)
}

// maxFloats is the most constants among which a float may choose.
const maxFloats = 256

func (m *machine) floatOp(op ir.Op, t *ir.Type, x, y *floating) value {
	xs, ys := possible(m, x), possible(m, y)
	if len(xs)*len(ys) > maxFloats {
		m.unsupportedIf(term.True, fmt.Sprintf("a float with more than %d possible values", maxFloats))
		return nil
	}
	return fold(m, xs, func(a number) value {
		return fold(m, ys, func(b number) value {
			// Rounding twice is exact for these operations: a float64 has over twice a float32's digits.
			switch op {
			case ir.OpAdd:
				return rounded(t, a+b)
			case ir.OpSub:
				return rounded(t, a-b)
			case ir.OpMul:
				return rounded(t, a*b)
			case ir.OpDiv:
				return rounded(t, a/b)
			case ir.OpLess:
				return scalar{term.Bool(a < b)}
			}
			return scalar{term.Bool(a <= b)}
		})
	})
}

func rounded(t *ir.Type, n number) value {
	if t.Bits == 32 {
		return only(number(float32(n)))
	}
	return only(n)
}

func (m *machine) convert(x value, to ir.TypeID) value {
	t := &m.program.Types[to]
	switch n, isInt := x.(scalar); {
	case isInt && t.Kind == ir.Int:
		return scalar{m.wrap(to, n.Term)}
	case isInt:
		return m.intToFloat(m.tighten(n.Term), t)
	case t.Kind == ir.Float:
		return fold(m, possible(m, x.(*floating)), func(n number) value { return rounded(t, n) })
	}
	return m.floatToInt(possible(m, x.(*floating)), m.ranges[to])
}

func (m *machine) intToFloat(n *term.Term, t *ir.Type) value {
	if n.Op != term.Const {
		m.unsupportedIf(term.True, "a float that depends on an input")
		return nil
	}
	exact := new(big.Float).SetInt(n.K)
	if t.Bits == 32 {
		nearest, _ := exact.Float32()
		return only(number(nearest))
	}
	nearest, _ := exact.Float64()
	return only(number(nearest))
}

func (m *machine) floatToInt(numbers []option[number], values term.Interval) value {
	truncated := func(n number) value {
		if f := float64(n); !math.IsNaN(f) && !math.IsInf(f, 0) {
			if whole, _ := big.NewFloat(f).Int(nil); values.Contains(term.Big(whole).Interval) {
				return scalar{term.Big(whole)}
			}
		}
		return nil
	}
	misfit := where(m, numbers, func(n number) *term.Term { return term.Bool(truncated(n) == nil) })
	m.unsupportedIf(misfit, "converting a float to an integer type that cannot hold it")
	return fold(m, numbers, truncated)
}
