package randprog

import (
	"math/rand/v2"
	"strconv"
)

// A Type is an integer type.
type Type struct {
	Name   string
	Bits   int
	Signed bool
}

// Types is the integer types of a fixed width.
var Types = []Type{
	{"int8", 8, true}, {"uint8", 8, false}, {"int16", 16, true}, {"uint16", 16, false},
	{"int32", 32, true}, {"uint32", 32, false}, {"int64", 64, true}, {"uint64", 64, false},
}

func (t Type) String() string { return t.Name }

// Wrap cuts bits to the type's width, and extends them again.
func (t Type) Wrap(bits uint64) uint64 {
	spare := 64 - t.Bits
	if t.Signed {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// Literal returns the wrapped bits in decimal.
func (t Type) Literal(bits uint64) string {
	if t.Signed {
		return strconv.FormatInt(int64(t.Wrap(bits)), 10)
	}
	return strconv.FormatUint(t.Wrap(bits), 10)
}

// Boundaries returns the values at which operations on the type change their ways.
func (t Type) Boundaries() []uint64 {
	top, width := uint64(1)<<(t.Bits-1), uint64(t.Bits)
	values := []uint64{0, 1, 2, width - 1, width, top - 1, top, top + 1, ^uint64(1), ^uint64(0)}
	for i, v := range values {
		values[i] = t.Wrap(v)
	}
	return values
}

// Sample returns a boundary, a small value or any value.
func (t Type) Sample(rng *rand.Rand) uint64 {
	switch boundaries := t.Boundaries(); rng.IntN(4) {
	case 0:
		return boundaries[rng.IntN(len(boundaries))]
	case 1:
		return rng.Uint64N(16)
	case 2:
		return t.Wrap(uint64(int64(rng.Uint64()) >> (64 - 1 - rng.IntN(t.Bits))))
	}
	return t.Wrap(rng.Uint64())
}
