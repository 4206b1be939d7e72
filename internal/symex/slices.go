package symex

import (
	"math"
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// A window is a slice. If it is open, its real capacity is cap or more; see roomy.
type window struct {
	ref
	len, cap *term.Term
	open     bool
}

func (w window) sameShape(o window) bool { return w.open == o.open && w.sameRoute(o.ref) }

func (w window) merged(m *machine, cond *term.Term, o window) window {
	return window{w.ref.merged(m, cond, o.ref), m.Ite(cond, w.len, o.len), m.Ite(cond, w.cap, o.cap), w.open}
}

func (w window) isEmpty() bool { return term.Same(w.len, zeroTerm) }

// windows returns the options of a slice or, with the given length, of a pointer to an array.
func (m *machine) windows(v value, arrayLength int64) []option[window] {
	if s, ok := v.(*slice); ok {
		return possible(m, s)
	}
	length := term.Int(arrayLength)
	return mapped(m, m.targets(v), func(r ref) window { return window{ref: r, len: length, cap: length} }).(*slice).options
}

func (m *machine) lengthOf(windows []option[window]) *term.Term {
	return termOf(fold(m, windows, func(w window) value { return scalar{w.len} }))
}

func (m *machine) capacityOf(windows []option[window]) *term.Term {
	return termOf(fold(m, windows, func(w window) value { return scalar{w.cap} }))
}

// contents returns the elements that a slice or a string has now, from index 0, and their number.
func (m *machine) contents(v value) (*array, *term.Term) {
	if t, ok := v.(*text); ok {
		return m.bytesOf(m.readable(t))
	}
	windows := possible(m, v.(*slice))
	var elements value
	for _, o := range slices.Backward(windows) {
		if w := o.is; !w.isEmpty() {
			elements = m.merge(o.when, m.shifted(m.read(w.ref, o.when).(*array), w.offset), elements)
		}
	}
	if elements == nil {
		return filled(zeroByte), zeroTerm
	}
	return elements.(*array), m.lengthOf(windows)
}

func (m *machine) checkIndex(index, length *term.Term) {
	m.trapIf(m.Less(index, zeroTerm))
	m.trapIf(m.AtMost(length, index))
}

func (m *machine) indexAddress(windows []option[window], index *term.Term) value {
	if !m.alive() {
		return nil
	}
	m.checkIndex(index, m.lengthOf(windows))
	return mapped(m, without(windows, window.isEmpty), func(w window) ref { return w.into(step{index: m.Add(w.offset, index)}) })
}

// distance returns high - low, given that 0 <= low <= high <= limit.
func (m *machine) distance(low, high, limit *term.Term) *term.Term {
	return m.Within(m.Sub(high, low), term.Interval{Lo: zeroTerm.K, Hi: limit.Hi})
}

// reslice takes bounds of low, and then perhaps high and max.
func (m *machine) reslice(windows []option[window], bounds []*term.Term) value {
	if !m.alive() {
		return nil
	}
	m.trapIf(m.Less(bounds[0], zeroTerm))
	for i := 1; i < len(bounds); i++ {
		m.trapIf(m.Less(bounds[i], bounds[i-1]))
	}
	last := bounds[len(bounds)-1]
	if len(bounds) == 1 {
		m.trapIf(m.Less(m.lengthOf(windows), last))
	} else {
		m.needsCapacityIf(where(m, windows, func(w window) *term.Term { return m.And(term.Bool(w.open), m.Less(w.cap, last)) }))
		m.trapIf(m.Less(m.capacityOf(windows), last))
	}
	return mapped(m, windows, func(w window) window {
		low, high, limit := bounds[0], w.len, w.cap
		if len(bounds) > 1 {
			high = bounds[1]
		}
		if len(bounds) > 2 {
			limit, w.open = bounds[2], false
		}
		w.offset, w.len, w.cap = m.Add(w.offset, low), m.distance(low, high, w.cap), m.distance(low, limit, w.cap)
		return w
	})
}

func (m *machine) toArray(s *slice, length int64) value {
	windows := possible(m, s)
	m.trapIf(m.Less(m.lengthOf(windows), term.Int(length)))
	return mapped(m, windows, func(w window) ref {
		w.partial = true
		return w.ref
	})
}

// maxLength returns the most elements of a type that a slice can have.
func (m *machine) maxLength(elem ir.TypeID) *term.Term {
	if size := m.program.Types[elem].Size; size > 0 {
		return term.Int(ir.MaxAlloc / size)
	}
	return term.Int(math.MaxInt64)
}

func (m *machine) makeSlice(elem ir.TypeID, length, capacity *term.Term) value {
	length, capacity = m.checkMake(elem, length, capacity)
	return only(window{ref: m.allocate(filled(m.zero(elem))), len: length, cap: capacity})
}

func (m *machine) checkMake(elem ir.TypeID, length, capacity *term.Term) (_, _ *term.Term) {
	m.trapIf(m.Less(length, zeroTerm))
	m.trapIf(m.Less(capacity, length))
	m.trapIf(m.Less(m.maxLength(elem), capacity))
	capacity = m.tighten(capacity)
	m.noteSize(capacity, false)
	return m.tighten(length), capacity
}

// overwrite puts n elements at the given index of a window, for the inputs in when.
func (m *machine) overwrite(w window, when, index *term.Term, elements *array, n *term.Term) {
	if w.object != 0 && !term.Same(n, zeroTerm) {
		m.update(w.ref, when, func(old value) value {
			return m.withCopy(old.(*array), m.Add(w.offset, index), elements, zeroTerm, n)
		})
	}
}

func (m *machine) copyInto(dst *slice, src value) *term.Term {
	elements, available := m.contents(src)
	var copied value
	for _, o := range possible(m, dst) {
		n := m.Min(o.is.len, available)
		switch m.decide(m.AtMost(available, o.is.len)) {
		case term.True:
			n = available
		case term.False:
			n = o.is.len
		}
		m.overwrite(o.is, o.when, zeroTerm, elements, n)
		copied = m.merge(o.when, scalar{n}, copied)
	}
	return termOf(copied)
}

func (m *machine) clearSlice(s *slice, elem ir.TypeID) {
	for _, o := range possible(m, s) {
		m.overwrite(o.is, o.when, zeroTerm, filled(m.zero(elem)), o.is.len)
	}
}
