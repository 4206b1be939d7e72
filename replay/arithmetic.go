package replay

import (
	"cmp"
	"fmt"
	"math"
	"math/big"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// wrap cuts bits to the width of the instruction's result, and extends them again.
func (f *frame) wrap(bits uint64) value {
	t := f.resultType()
	spare := 64 - t.Bits
	if t.Signed {
		return intValue(int64(bits<<spare) >> spare)
	}
	return value{bits: bits << spare >> spare}
}

// round gives x the precision of the instruction's result. A float64 has so many more
// digits than a float32 that rounding a sum, product or quotient twice is harmless.
func (f *frame) round(x float64) value {
	if f.resultType().Bits == 32 {
		x = float64(float32(x))
	}
	return value{bits: math.Float64bits(x)}
}

func (f *frame) isFloat() bool { return f.argType(0).Kind == ir.Float }

func (m *machine) add(f *frame) value {
	x, y := f.arg(0), f.arg(1)
	switch f.argType(0).Kind {
	case ir.Float:
		return f.round(x.float() + y.float())
	case ir.String:
		for _, operand := range [...]value{x, y} {
			if _, ok := operand.ref.(opaque); ok {
				return operand
			}
		}
		return m.join(m.text(x), m.text(y))
	}
	return m.checked(f, x, "+", y, x.bits+y.bits, (*big.Int).Add)
}

func (m *machine) join(a, b string) value {
	m.allocate(int64(len(a) + len(b)))
	return value{ref: a + b}
}

func (m *machine) sub(f *frame) value {
	x, y := f.arg(0), f.arg(1)
	if f.isFloat() {
		return f.round(x.float() - y.float())
	}
	return m.checked(f, x, "-", y, x.bits-y.bits, (*big.Int).Sub)
}

func (m *machine) mul(f *frame) value {
	x, y := f.arg(0), f.arg(1)
	if f.isFloat() {
		return f.round(x.float() * y.float())
	}
	return m.checked(f, x, "*", y, x.bits*y.bits, (*big.Int).Mul)
}

func (m *machine) neg(f *frame) value {
	x := f.arg(0)
	if f.isFloat() {
		return f.round(-x.float())
	}
	return m.checked(f, value{}, "-", x, -x.bits, (*big.Int).Sub)
}

// checked wraps the bits of x op y and, under no_overflow, holds them against the exact result.
func (m *machine) checked(f *frame, x value, op string, y value, bits uint64, exact func(z, x, y *big.Int) *big.Int) value {
	result, t := f.wrap(bits), f.resultType()
	if !m.checkOverflow || f.instr.Index == ir.Wraps {
		return result
	}
	const cost = 8 // of the big numbers, in steps
	m.work(cost)
	if exact(new(big.Int), bigInt(t, x), bigInt(t, y)).Cmp(bigInt(t, result)) != 0 {
		m.violate(ir.NoOverflow, fmt.Sprintf("%s %s %s wraps to %s in %.100s",
			formatInt(t, x), op, formatInt(t, y), formatInt(t, result), t.Name))
	}
	return result
}

func bigInt(t *dataType, v value) *big.Int {
	if t.Signed {
		return big.NewInt(int64(v.bits))
	}
	return new(big.Int).SetUint64(v.bits)
}

func (m *machine) div(f *frame) value {
	x, y := f.arg(0), f.arg(1)
	switch {
	case f.isFloat():
		return f.round(x.float() / y.float())
	case y.bits == 0:
		return m.trap("integer divide by zero")
	case f.argType(0).Signed:
		return f.wrap(uint64(int64(x.bits) / int64(y.bits)))
	}
	return f.wrap(x.bits / y.bits)
}

func (m *machine) rem(f *frame) value {
	x, y := f.arg(0), f.arg(1)
	switch {
	case y.bits == 0:
		return m.trap("integer divide by zero")
	case f.argType(0).Signed:
		return f.wrap(uint64(int64(x.bits) % int64(y.bits)))
	}
	return f.wrap(x.bits % y.bits)
}

func (m *machine) not(f *frame) value {
	if f.argType(0).Kind == ir.Bool {
		return boolValue(!f.arg(0).isTrue())
	}
	return f.wrap(^f.arg(0).bits)
}

func (m *machine) shift(f *frame) value {
	x, n := f.arg(0).bits, f.arg(1).bits
	switch {
	case f.argType(1).Signed && int64(n) < 0:
		return m.trap("negative shift amount %d", int64(n))
	case f.instr.Op == ir.OpShl:
		return f.wrap(x << n)
	case f.argType(0).Signed:
		return f.wrap(uint64(int64(x) >> n))
	}
	return f.wrap(x >> n)
}

func (m *machine) order(f *frame) value {
	x, y, orEqual := f.arg(0), f.arg(1), f.instr.Op == ir.OpAtMost
	switch {
	case f.isFloat():
		return ordered(x.float(), y.float(), orEqual)
	case f.argType(0).Signed:
		return ordered(int64(x.bits), int64(y.bits), orEqual)
	}
	return ordered(x.bits, y.bits, orEqual)
}

func ordered[T cmp.Ordered](x, y T, orEqual bool) value { return boolValue(x < y || orEqual && x == y) }

func (m *machine) convert(f *frame) value {
	from, to, x := f.argType(0), f.resultType(), f.arg(0)
	switch {
	case from.Kind == ir.Int && to.Kind == ir.Int:
		return f.wrap(x.bits)
	case from.Kind == ir.Int && from.Signed:
		return toFloat(int64(x.bits), to)
	case from.Kind == ir.Int:
		return toFloat(x.bits, to)
	case to.Kind == ir.Float:
		return f.round(x.float())
	}
	whole, lo, end := math.Trunc(x.float()), 0.0, math.Ldexp(1, to.Bits)
	if to.Signed {
		lo, end = -end/2, end/2
	}
	if fits := lo <= whole && whole < end; !fits {
		m.stop(Unsupported, fmt.Sprintf("%g is converted to %s, which cannot hold it", x.float(), to.Name))
	}
	if to.Signed {
		return intValue(int64(whole))
	}
	return value{bits: uint64(whole)}
}

// toFloat rounds once: by way of a float64, a large integer could round to another float32.
func toFloat[T int64 | uint64](n T, to *dataType) value {
	if to.Bits == 32 {
		return value{bits: math.Float64bits(float64(float32(n)))}
	}
	return value{bits: math.Float64bits(float64(n))}
}
