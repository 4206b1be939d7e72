// Package prove is the language that obligations are written in.
//
// A harness is a top-level func ProveXxx(p *prove.P). It draws inputs from p, calls
// the code under test, and asserts what must hold:
//
//	func ProveMidpoint(p *prove.P) {
//		lo, hi := prove.Any[int32](p, "lo"), prove.Any[int32](p, "hi")
//		p.Assume(0 <= lo && lo <= hi)
//		mid := Midpoint(lo, hi)
//		p.Assert("in_range", lo <= mid && mid <= hi)
//	}
//
//	func TestMidpoint(t *testing.T) { prove.Check(t, ProveMidpoint) }
//
// Under go test, [Check] tries many inputs. The checkrelay command reads the same
// function and either proves it for all inputs or finds one that breaks it.
//
// Every harness has two obligations besides its own. no_trap says that no panic
// escapes it. coverage says that the checker explored every allowed input.
//
// The names of inputs and obligations must not depend on inputs. Each draw is a new
// input, even under a name that was used before; assertions that share a name are
// one obligation.
package prove

import (
	"math"

	"github.com/checkrelay/checkrelay/internal/native"
)

// A P gives a harness its inputs and takes its obligations. It is valid only
// during the call of the harness, and on that goroutine.
type P state

// state keeps the driver's type out of the API. Pointers to the two still convert.
type state native.Run

func (p *P) run() *native.Run { return (*native.Run)(p) }

// Bool returns any bool.
func (p *P) Bool(name string) bool { return p.run().Bool(name) }

// Int returns any int from lo to hi, both included. The bounds may depend on
// earlier inputs. An empty range violates no_trap, so it cannot hide a path.
func (p *P) Int(name string, lo, hi int) int {
	return int(p.run().Signed(name, int64(lo), int64(hi)))
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Any returns any value of an integer type.
func Any[T integer](p *P, name string) T {
	if ones := ^T(0); ones > 0 {
		return T(p.run().Unsigned(name, uint64(ones)))
	}
	hi := int64(math.MaxInt64)
	for int64(T(hi)) != hi {
		hi >>= 8
	}
	return T(p.run().Signed(name, -hi-1, hi))
}

// Bytes returns a new slice with any contents and any length from minLen to maxLen.
// It is never nil, and its capacity is its length. An empty range, or a negative
// minLen, violates no_trap.
func (p *P) Bytes(name string, minLen, maxLen int) []byte {
	return p.run().Bytes(name, minLen, maxLen)
}

// String is like [P.Bytes] for a string, which need not be valid UTF-8.
func (p *P) String(name string, minLen, maxLen int) string {
	return p.run().String(name, minLen, maxLen)
}

// Suggest gives [Check] pieces from which to build the strings and short byte slices
// that are drawn after it, such as "..", "/" and "CON" for a path. It does not
// narrow the inputs, and proofs ignore it.
func (p *P) Suggest(tokens ...string) { p.run().Suggest(tokens) }

// Assume discards the inputs unless ok. It does not excuse an earlier failure. A
// discard cannot be recovered, and nothing that a deferred call does after it counts.
func (p *P) Assume(ok bool) { p.run().Assume(ok) }

// Assert states the obligation that ok is true. The run goes on either way, so one
// obligation never leans on another.
func (p *P) Assert(name string, ok bool) { p.run().Assert(name, ok) }

// AssertEqual states the obligation that got and want have the same length and
// contents. Unlike a loop over them, it costs a proof no more when they are long.
func (p *P) AssertEqual(name string, got, want []byte) { p.run().AssertEqual(name, got, want) }

// Unreachable states the obligation that no input gets here. The run goes on.
func (p *P) Unreachable(name string) { p.run().Assert(name, false) }

// Cover asks the checker for an input that gets here with ok true. It shows that
// the assumptions leave room for a case that matters. [Check] does not require it.
func (p *P) Cover(name string, ok bool) { p.run().Cover(name, ok) }

// Note marks the run if ok. It has no verdict, but a mutant can require that its
// witness is so marked.
func (p *P) Note(name string, ok bool) { p.run().Note(name, ok) }

// NoOverflow states the obligation no_overflow: from here on, no +, - or * of
// integers wraps around. Compiled code cannot see that, so only the checker tests it.
func (p *P) NoOverflow() {}

// Unwind tells the checker to follow each loop and recursion that depends on inputs
// at most n times, instead of deepening by itself. If n is too small, coverage is
// not proved. [Check] ignores it.
func (p *P) Unwind(n int) {}
