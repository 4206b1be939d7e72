package symex

import (
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// A roomy is an array whose capacity Go chose, and which no program has observed.
//
// Making each such capacity an input is exact but slow: every later append may or may
// not move the array. So, at first, an append past the capacity that Go guarantees stays
// in the one object, and only starts a new generation of it. Slices of different
// generations may or may not share memory in a real run. That makes no difference
// so long as only the latest generation is written, no generation is read once a later
// one has been written over it, and nothing asks for the capacity. Anything else is a
// [Stop], and if an input can reach one, the harness is run again with Capacities.
type roomy struct {
	elements *array
	latest   *term.Term // the generation that may be written
	readable *term.Term // the oldest generation that may be read
}

func (r *roomy) mergeWith(m *machine, cond *term.Term, other value) value {
	o := other.(*roomy)
	return &roomy{m.merge(cond, r.elements, o.elements).(*array), m.Ite(cond, r.latest, o.latest), m.Ite(cond, r.readable, o.readable)}
}

func (m *machine) needsCapacityIf(cond *term.Term) {
	if cond != term.False {
		m.stopIf(cond, Stop{Reason: "the capacity that Go chose matters at " + m.place(), Capacities: true})
	}
}

func (m *machine) readRoomy(r *roomy, through ref, when *term.Term) *array {
	if !term.Same(through.generation, r.latest) {
		m.needsCapacityIf(m.And(when, m.Less(through.generation, r.readable)))
	}
	return r.elements
}

func (m *machine) writeRoomy(r *roomy, through ref, when *term.Term, elements *array) *roomy {
	m.needsCapacityIf(m.And(when, m.Not(m.Equal(through.generation, r.latest))))
	return &roomy{elements, r.latest, m.Ite(when, r.latest, r.readable)}
}

func (m *machine) newGeneration() *term.Term {
	m.generations++
	return term.Int(m.generations)
}

// roomySlice returns a slice of length elements, with a capacity that Go chooses.
// It takes over the roomy object host, if that is not 0.
func (m *machine) roomySlice(elem ir.TypeID, elements *array, length *term.Term, host int64) value {
	if m.exploration.Capacities {
		capacity := m.drawInt(HiddenDraw, witness.Capacity, length, m.maxLength(elem))
		m.noteSize(capacity, false)
		return only(window{ref: m.allocate(elements), len: length, cap: capacity})
	}
	generation := m.newGeneration()
	object, at := &roomy{elements, generation, generation}, ref{object: host, offset: zeroTerm}
	if host == 0 {
		at = m.allocate(object)
	} else {
		m.heap = m.heap.Set(host, object)
	}
	at.generation = generation
	return only(window{at, length, length, true})
}

func (m *machine) appendTo(s *slice, more value, elem ir.TypeID) value {
	added, n := m.contents(more)
	if term.Same(n, zeroTerm) {
		return s
	}
	// After "if c { s = append(s, x) }", s is nil or roomy. Giving both one object keeps
	// a loop of these from making a new object each time round.
	windows, host := possible(m, s), int64(0)
	if i := slices.IndexFunc(windows, func(o option[window]) bool { return o.is.open }); i >= 0 {
		host = windows[i].is.object
	}
	results := each(m, windows, func(w window) []value {
		length := m.Add(w.len, n)
		m.unsupportedIf(m.Less(m.maxLength(elem), length), "a slice too large for any machine")
		inPlace := func() []value {
			m.overwrite(w, term.True, w.len, added, n)
			grown := w
			grown.len = m.Within(length, term.Interval{Lo: zeroTerm.K, Hi: w.cap.Hi})
			return []value{only(grown)}
		}
		if w.open && term.Same(w.len, w.cap) {
			return []value{m.extendRoomy(w, added, n)}
		}
		return m.either(m.AtMost(length, w.cap), inPlace, func() []value {
			if w.open {
				return []value{m.extendRoomy(w, added, n)}
			}
			old, _ := m.contents(only(w))
			elements := m.withCopy(filled(m.zero(elem)), zeroTerm, old, zeroTerm, w.len)
			return []value{m.roomySlice(elem, m.withCopy(elements, w.len, added, zeroTerm, n), length, host)}
		})
	})
	if !m.alive() {
		return nil
	}
	return results[0]
}

// extendRoomy appends to an open slice, at least filling its guaranteed capacity, which
// ends where that of its array does.
func (m *machine) extendRoomy(w window, added *array, n *term.Term) value {
	old := m.heap.Get(w.object).(*roomy)
	m.needsCapacityIf(m.Not(m.Equal(w.generation, old.latest)))
	elements := m.withCopy(old.elements, m.Add(w.offset, w.len), added, zeroTerm, n)
	overwrites := m.Less(w.len, w.cap)
	w.generation, w.len = m.newGeneration(), m.Add(w.len, n)
	w.cap = w.len
	m.heap = m.heap.Set(w.object, &roomy{elements, w.generation, m.Ite(overwrites, w.generation, old.readable)})
	return only(w)
}
