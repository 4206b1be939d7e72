package symex

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// A span is a string: part of an array of bytes. If bytes is nil, the string is opaque.
type span struct {
	bytes       *array
	offset, len *term.Term
}

var opaque = span{offset: zeroTerm, len: zeroTerm}

func (s span) isOpaque() *term.Term { return term.Bool(s.bytes == nil) }

// sameShape keeps different constants apart, so that comparing with one folds to a guard.
func (s span) sameShape(o span) bool { return s.bytes == o.bytes }

func (s span) merged(m *machine, cond *term.Term, o span) span {
	return span{s.bytes, m.Ite(cond, s.offset, o.offset), m.Ite(cond, s.len, o.len)}
}

// maxConstant is the longest string that is kept as a Go string.
const maxConstant = 1 << 16

func (m *machine) literal(s string) *text {
	bytes := m.literals[s]
	if bytes == nil {
		bytes = &array{rest: &source{literal: &s, compute: func(index *term.Term) value {
			var table runs
			lo, hi := candidates(index)
			for k := lo; k <= min(hi, int64(len(s))-1); k++ {
				m.spend()
				table.add(k, scalar{term.Int(int64(s[k]))})
			}
			if len(table) == 0 {
				return zeroByte
			}
			return m.lookUp(table, index)
		}}}
		m.literals[s] = bytes
		m.steps += len(s) / 32 // constants are never freed
	}
	return only(span{bytes, zeroTerm, term.Int(int64(len(s)))})
}

// constant returns the string that s is for every input, if there is one.
func (m *machine) constant(s span) (string, bool) {
	offset, fixedOffset := s.offset.Int64()
	length, fixedLength := s.len.Int64()
	if s.bytes == nil || !fixedOffset || !fixedLength || offset < 0 || length < 0 || length > maxConstant {
		return "", false
	}
	if whole := s.bytes.rest.literal; whole != nil && s.bytes == m.literals[*whole] && offset <= int64(len(*whole))-length {
		return (*whole)[offset : offset+length], true
	}
	var bytes []byte
	for k := range length {
		b, ok := termOf(m.element(s.bytes, m.Add(s.offset, term.Int(k)))).Int64()
		if !ok {
			return "", false
		}
		bytes = append(bytes, byte(b))
	}
	return string(bytes), true
}

const opaqueUse = "looking into formatted text or a run-time error's message"

// readable stops where t is opaque, and returns what else it may be.
func (m *machine) readable(t *text) []option[span] {
	spans := possible(m, t)
	m.unsupportedIf(where(m, spans, span.isOpaque), opaqueUse)
	return m.transparent(spans)
}

// transparent returns the options that are not opaque, or else an arbitrary one.
func (m *machine) transparent(spans []option[span]) []option[span] {
	if spans = without(spans, func(s span) bool { return s.bytes == nil }); len(spans) == 0 {
		return m.literal("").options
	}
	return spans
}

func (m *machine) textLength(spans []option[span]) *term.Term {
	return termOf(fold(m, spans, func(s span) value { return scalar{s.len} }))
}

func (m *machine) bytesOf(spans []option[span]) (*array, *term.Term) {
	return fold(m, spans, func(s span) value { return m.shifted(s.bytes, s.offset) }).(*array), m.textLength(spans)
}

func (m *machine) indexText(t *text, index *term.Term) value {
	spans := m.readable(t)
	m.checkIndex(index, m.textLength(spans))
	return fold(m, spans, func(s span) value { return m.element(s.bytes, m.Add(s.offset, index)) })
}

func (m *machine) sliceText(t *text, bounds []*term.Term) value {
	spans := m.readable(t)
	low, last := bounds[0], bounds[len(bounds)-1]
	m.trapIf(m.Less(low, zeroTerm))
	m.trapIf(m.Less(last, low))
	m.trapIf(m.Less(m.textLength(spans), last))
	return mapped(m, spans, func(s span) span {
		high := s.len
		if len(bounds) > 1 {
			high = last
		}
		return span{s.bytes, m.Add(s.offset, low), m.distance(low, high, s.len)}
	})
}

func (m *machine) concatenate(x, y *text) value {
	xs, ys := possible(m, x), possible(m, y)
	isOpaque := m.Or(where(m, xs, span.isOpaque), where(m, ys, span.isOpaque))
	xs, ys = m.transparent(xs), m.transparent(ys)
	if len(xs) == 1 && len(ys) == 1 {
		if a, ok := m.constant(xs[0].is); ok {
			if b, ok := m.constant(ys[0].is); ok {
				return m.merge(isOpaque, only(opaque), m.literal(a+b))
			}
		}
	}
	first, firstLength := m.bytesOf(xs)
	second, secondLength := m.bytesOf(ys)
	length := m.Add(firstLength, secondLength)
	m.unsupportedIf(m.Less(term.Int(ir.MaxAlloc), length), "a string too large for any machine")
	return m.merge(isOpaque, only(opaque), only(span{m.withCopy(first, firstLength, second, zeroTerm, secondLength), zeroTerm, length}))
}

// maxCompared is the most bytes or elements that one == looks at.
const maxCompared = 1 << 16

// equalSpans compares two strings, for the inputs in when.
func (m *machine) equalSpans(a, b span, when *term.Term) *term.Term {
	if a.bytes == nil || b.bytes == nil {
		m.unsupportedIf(when, opaqueUse)
		return term.False
	}
	if x, ok := m.constant(a); ok {
		if y, ok := m.constant(b); ok {
			return term.Bool(x == y)
		}
	}
	sameLength := m.Equal(a.len, b.len)
	if sameLength == term.False || a.bytes == b.bytes && term.Same(a.offset, b.offset) {
		return sameLength
	}
	length := m.tighten(a.len)
	if other := m.tighten(b.len); other.Hi.Cmp(length.Hi) < 0 || other.Op == term.Const {
		length = other
	}
	_, count := candidates(length)
	if count > maxCompared {
		count = 0
		m.unsupportedIf(m.And(when, m.And(sameLength, m.Less(zeroTerm, length))),
			fmt.Sprintf("comparing strings that may both be longer than %d bytes", maxCompared))
	}
	return m.And(sameLength, m.equalBytes(m.shifted(a.bytes, a.offset), m.shifted(b.bytes, b.offset), length, count))
}

// equalBytes compares the first length bytes of two arrays, given that length is at most count.
func (m *machine) equalBytes(a, b *array, length *term.Term, count int64) *term.Term {
	equal := term.True
	for k := int64(0); k < count && equal != term.False; k++ {
		index := term.Int(k)
		same := m.Equal(termOf(m.element(a, index)), termOf(m.element(b, index)))
		equal = m.And(equal, m.Or(m.AtMost(length, index), same))
	}
	return equal
}
