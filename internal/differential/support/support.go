// Package support is the code that the differential tests run both compiled and lowered.
package support

// Integer is the integer types.
type Integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr
}

// A Result is what a generated program shows of its final state.
type Result [20]uint64

// A Failure is what a generated program panics with.
type Failure uint8

// Classify turns a recovered value into a number. All run-time errors are alike,
// because Go does not say which of two in one statement comes first.
func Classify(recovered any) uint64 {
	switch cause := recovered.(type) {
	case nil:
		return 0
	case Failure:
		return 2 + uint64(cause)
	}
	return 1
}

// Bit returns 1 for true.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Digest folds a slice into a number.
func Digest[E Integer](s []E) uint64 {
	digest := uint64(len(s))
	for _, element := range s {
		digest = digest*3 + uint64(element)
	}
	return digest
}

// Push is an append that hides the capacity of a new array, and still shares an old one.
func Push[E Integer](s []E, more ...E) []E {
	t := append(s, more...)
	if len(t) > cap(s) {
		return t[:len(t):len(t)]
	}
	return t
}

// A Node is a struct with a field of each shape.
type Node[E Integer] struct {
	N    E
	Pair [2]E
	Next *Node[E]
}

// Digest folds a node into a number.
func (n Node[E]) Digest() uint64 { return Digest(n.Pair[:])*3 + uint64(n.N) + Bit(n.Next == nil) }

// A Stepper is implemented by a value, by a pointer and by embedding.
type Stepper[E Integer] interface{ Step(E) E }

// An Offset is a Stepper with no state.
type Offset[E Integer] struct{ By E }

// Step returns x less the offset.
func (o Offset[E]) Step(x E) E { return x - o.By }

// A Counter is a Stepper with state.
type Counter[E Integer] struct{ Total E }

// Step adds x to the total, and returns that.
func (c *Counter[E]) Step(x E) E {
	c.Total += x
	return c.Total
}

// A Wrapped is a Stepper through the pointer that it embeds.
type Wrapped[E Integer] struct{ *Counter[E] }
