package symex

import (
	"slices"

	"github.com/checkrelay/checkrelay/internal/term"
)

// A ref is a place in one object of the heap. Object 0 is nil.
type ref struct {
	object int64
	steps  []step

	// The array that a slice or a pointer to an array refers to starts at offset
	// in the one that steps lead to. If partial, that one may also be longer.
	offset  *term.Term
	partial bool

	generation *term.Term // see roomy; nil in any other object
	deferList  *frame     // what a defer_list stands for, instead of all the above
}

// A step leads to an element of an array or, if index is nil, to a field of a struct.
type step struct {
	field int
	index *term.Term
}

var nilRef = ref{offset: zeroTerm}

func (r ref) isNil() *term.Term { return term.Bool(r.object == 0) }

func (r ref) into(s step) ref {
	return ref{object: r.object, steps: append(slices.Clip(r.steps), s), offset: zeroTerm, generation: r.generation}
}

// sameRoute reports whether two refs differ in nothing but numbers.
func (r ref) sameRoute(o ref) bool {
	return r.object == o.object && r.deferList == o.deferList && slices.EqualFunc(r.steps, o.steps, func(a, b step) bool {
		return a.field == b.field && (a.index == nil) == (b.index == nil)
	})
}

func (r ref) sameShape(o ref) bool { return r.partial == o.partial && r.sameRoute(o) }

func (r ref) merged(m *machine, cond *term.Term, o ref) ref {
	r.steps = slices.Clone(r.steps)
	for i, s := range r.steps {
		if s.index != nil {
			r.steps[i].index = m.Ite(cond, s.index, o.steps[i].index)
		}
	}
	r.offset = m.Ite(cond, r.offset, o.offset)
	if r.generation != nil {
		r.generation = m.Ite(cond, r.generation, o.generation)
	}
	return r
}

func (m *machine) samePlace(a, b ref) *term.Term {
	if !a.sameRoute(b) {
		return term.False
	}
	same := m.Equal(a.offset, b.offset)
	for i, s := range a.steps {
		if s.index != nil {
			same = m.And(same, m.Equal(s.index, b.steps[i].index))
		}
	}
	return same
}

func (m *machine) allocate(v value) ref {
	m.objects++
	m.heap = m.heap.Set(m.objects, v)
	return ref{object: m.objects, offset: zeroTerm}
}

// read returns what r's steps lead to, for the inputs in when.
func (m *machine) read(r ref, when *term.Term) value {
	v := m.heap.Get(r.object)
	if r.generation != nil {
		v = m.readRoomy(v.(*roomy), r, when)
	}
	for _, s := range r.steps {
		if s.index == nil {
			v = v.(*record).fields[s.field]
		} else {
			v = m.element(v.(*array), s.index)
		}
	}
	return v
}

// update changes what r's steps lead to, for the inputs in when.
func (m *machine) update(r ref, when *term.Term, change func(old value) value) {
	var at func(v value, steps []step) value
	at = func(v value, steps []step) value {
		if len(steps) == 0 {
			return m.merge(when, change(v), v)
		}
		if s := steps[0]; s.index != nil {
			return m.withElement(v.(*array), s.index, at(m.element(v.(*array), s.index), steps[1:]))
		}
		fields := slices.Clone(v.(*record).fields)
		fields[steps[0].field] = at(fields[steps[0].field], steps[1:])
		return &record{fields}
	}
	v := m.heap.Get(r.object)
	if r.generation != nil {
		v = m.writeRoomy(v.(*roomy), r, when, at(v.(*roomy).elements, r.steps).(*array))
	} else {
		v = at(v, r.steps)
	}
	m.heap = m.heap.Set(r.object, v)
}

// targets traps where p is nil, and returns what else it may point to.
func (m *machine) targets(p value) []option[ref] {
	options := possible(m, p.(*pointer))
	if isNil := where(m, options, ref.isNil); isNil != term.False {
		m.trapIf(isNil)
	}
	return without(options, func(r ref) bool { return r.object == 0 })
}

// without drops the options that no running input can have any more.
func without[V any](options []option[V], gone func(V) bool) []option[V] {
	isGone := func(o option[V]) bool { return gone(o.is) }
	if !slices.ContainsFunc(options, isGone) {
		return options
	}
	options = slices.DeleteFunc(slices.Clone(options), isGone)
	if len(options) == 1 {
		options[0].when = term.True
	}
	return options
}

// mapped returns the union of what f makes of each option. With none, no input is running.
func mapped[V any, W variant[W]](m *machine, options []option[V], f func(V) W) value {
	if len(options) == 0 {
		m.path = nil
	}
	result := &union[W]{make([]option[W], len(options))}
	for i, o := range options {
		result.options[i] = option[W]{o.when, f(o.is)}
	}
	return result
}

func (m *machine) load(p value) (result value) {
	for _, target := range slices.Backward(m.targets(p)) {
		v := m.read(target.is, target.when)
		if target.is.partial {
			v = m.shifted(v.(*array), target.is.offset)
		}
		result = m.merge(target.when, v, result)
	}
	return result
}

// store writes v, which has length elements if it is an array.
func (m *machine) store(p, v value, length int64) {
	for _, target := range m.targets(p) {
		m.update(target.is, target.when, func(old value) value {
			if target.is.partial {
				return m.withCopy(old.(*array), target.is.offset, v.(*array), zeroTerm, term.Int(length))
			}
			return v
		})
	}
}
