package native

import (
	"fmt"
	"math"
	"runtime"
	"strconv"

	"github.com/checkrelay/checkrelay/internal/witness"
)

type kind int

const (
	boolKind kind = iota
	signedKind
	unsignedKind
	bytesKind
	stringKind
	historyKind
)

func (k kind) isSequence() bool { return k >= bytesKind }

// signBit turns an int64 into a uint64 of the same rank, and back, so that one
// kind of range serves every integer type.
const signBit = 1 << 63

// A request asks for one input. Its bounds are those of a number, as ranks, or of a
// sequence's length.
type request struct {
	name   string
	kind   kind
	lo, hi uint64
}

// simplest returns the number in range that is nearest to zero.
func (q request) simplest() uint64 { return q.clamp(q.zero()) }

func (q request) clamp(n uint64) uint64 { return min(max(n, q.lo), q.hi) }

func (q request) zero() uint64 {
	if q.kind == signedKind {
		return signBit
	}
	return 0
}

// A value is a number's rank, or a sequence.
type value struct {
	number uint64
	data   string
}

// A draw is a request and its answer.
type draw struct {
	request
	value
}

func (d draw) input(name string) witness.Input {
	switch d.kind {
	case boolKind:
		return witness.Input{Name: name, Bool: new(d.number == 1)}
	case signedKind:
		return witness.Input{Name: name, Int: strconv.FormatInt(int64(d.number^signBit), 10)}
	case unsignedKind:
		return witness.Input{Name: name, Int: strconv.FormatUint(d.number, 10)}
	}
	return witness.BytesInput(name, []byte(d.data))
}

// A source answers a run's requests. An error makes the run diverge.
type source interface {
	answer(r *Run, q request) (value, error)
}

// numbering counts the draws under each name.
type numbering map[string]int

func (n numbering) next(name string) string {
	n[name]++
	return witness.Numbered(name, n[name])
}

func (r *Run) draw(q request) value {
	if r.ended() {
		runtime.Goexit()
	}
	v, err := r.source.answer(r, q)
	if err != nil {
		r.stop(Diverged, fmt.Sprintf("%s: %v", caller(), err))
	}
	r.outcome.draws = append(r.outcome.draws, draw{q, v})
	return v
}

func (r *Run) fatalf(format string, args ...any) {
	r.trap(fmt.Sprintf(format, args...))
	runtime.Goexit()
}

// Bool draws a bool.
func (r *Run) Bool(name string) bool { return r.draw(request{name, boolKind, 0, 1}).number == 1 }

// Signed draws an integer in lo..hi.
func (r *Run) Signed(name string, lo, hi int64) int64 {
	if lo > hi {
		r.fatalf("the range %d..%d of %q is empty", lo, hi, name)
	}
	return int64(r.draw(request{name, signedKind, uint64(lo) ^ signBit, uint64(hi) ^ signBit}).number ^ signBit)
}

// Unsigned draws an integer in 0..hi.
func (r *Run) Unsigned(name string, hi uint64) uint64 {
	return r.draw(request{name, unsignedKind, 0, hi}).number
}

// Bytes draws a new slice whose capacity is its length.
func (r *Run) Bytes(name string, minLen, maxLen int) []byte {
	data := r.sequence(name, bytesKind, minLen, maxLen)
	fresh := make([]byte, len(data))
	copy(fresh, data)
	return fresh
}

// String draws a string.
func (r *Run) String(name string, minLen, maxLen int) string {
	return r.sequence(name, stringKind, minLen, maxLen)
}

// History draws the contents of a history.
func (r *Run) History(name string) string { return r.sequence(name, historyKind, 0, math.MaxInt) }

func (r *Run) sequence(name string, k kind, minLen, maxLen int) string {
	if minLen < 0 || minLen > maxLen {
		r.fatalf("%d..%d is not a range of lengths for %q", minLen, maxLen, name)
	}
	return r.draw(request{name, k, uint64(minLen), uint64(maxLen)}).data
}
