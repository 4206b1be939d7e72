package symex

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// pairs returns the inputs for which the options of x and y that apply pass the test.
func pairs[V variant[V]](m *machine, x, y value, test func(a, b V, both *term.Term) *term.Term) *term.Term {
	passed, others := term.False, possible(m, y.(*union[V]))
	for _, a := range possible(m, x.(*union[V])) {
		for _, b := range others {
			m.spend()
			if both := m.And(a.when, b.when); both != term.False {
				passed = m.Or(passed, m.And(both, test(a.is, b.is, both)))
			}
		}
	}
	return passed
}

// equal is Go's ==, carried out for the inputs in when.
func (m *machine) equal(id ir.TypeID, x, y value, when *term.Term) *term.Term {
	switch t := &m.program.Types[id]; t.Kind {
	case ir.Bool, ir.Int:
		return m.Equal(termOf(x), termOf(y))
	case ir.Float:
		return pairs(m, x, y, func(a, b number, _ *term.Term) *term.Term { return term.Bool(a == b) })
	case ir.String:
		return pairs(m, x, y, func(a, b span, both *term.Term) *term.Term { return m.equalSpans(a, b, m.And(when, both)) })
	case ir.Pointer:
		return pairs(m, x, y, func(a, b ref, both *term.Term) *term.Term { return m.equalRefs(t, a, b, m.And(when, both)) })
	case ir.Interface:
		return pairs(m, x, y, func(a, b boxed, both *term.Term) *term.Term { return m.equalBoxes(a, b, m.And(when, both)) })
	case ir.Struct:
		equal := term.True
		for i, field := range t.Fields {
			if field.Name != "_" && equal != term.False {
				equal = m.And(equal, m.equal(field.Type, x.(*record).fields[i], y.(*record).fields[i], m.And(when, equal)))
			}
		}
		return equal
	case ir.Array:
		if t.Len > maxCompared {
			m.unsupportedIf(when, fmt.Sprintf("comparing arrays of more than %d elements", maxCompared))
			return term.False
		}
		equal := term.True
		for k := int64(0); k < t.Len && equal != term.False; k++ {
			a, b := m.element(x.(*array), term.Int(k)), m.element(y.(*array), term.Int(k))
			equal = m.And(equal, m.equal(t.Elem, a, b, m.And(when, equal)))
		}
		return equal
	default:
		panic(fmt.Errorf("%s is not comparable", t.Name))
	}
}

func (m *machine) equalRefs(t *ir.Type, a, b ref, when *term.Term) *term.Term {
	if a.object == 0 || b.object == 0 {
		return term.Bool(a.object == b.object)
	}
	if m.program.Types[t.Elem].Size == 0 {
		m.unsupportedIf(when, "comparing pointers to variables of size zero")
	}
	if a.object == b.object && a.generation != nil {
		m.needsCapacityIf(m.And(when, m.Not(m.Equal(a.generation, b.generation))))
	}
	return m.samePlace(a, b)
}

func (m *machine) equalBoxes(a, b boxed, when *term.Term) *term.Term {
	switch {
	case !a.sameShape(b):
		return term.False
	case a.content == nil:
		return term.True
	case m.program.Types[a.dynamic].Incomparable:
		m.trapIf(when)
		return term.False
	}
	return m.equal(a.dynamic, a.content, b.content, when)
}

// same returns inputs, not always all of them, for which no program could tell x from y.
func (m *machine) same(x, y value) *term.Term {
	if x == y {
		return term.True
	}
	switch x := x.(type) {
	case scalar:
		return m.Equal(x.Term, termOf(y))
	case *record:
		return m.sameEach(x.fields, y.(*record).fields)
	case *floating:
		return pairs(m, x, y, func(a, b number, _ *term.Term) *term.Term { return term.Bool(a.sameShape(b)) })
	case *pointer:
		return pairs(m, x, y, func(a, b ref, _ *term.Term) *term.Term { return m.sameRef(a, b) })
	case *slice:
		return pairs(m, x, y, func(a, b window, _ *term.Term) *term.Term {
			sizes := m.And(m.Equal(a.len, b.len), m.Equal(a.cap, b.cap))
			return m.And(m.And(term.Bool(a.open == b.open), sizes), m.sameRef(a.ref, b.ref))
		})
	case *text:
		return pairs(m, x, y, func(a, b span, _ *term.Term) *term.Term {
			if _, longest := candidates(a.len); !a.sameShape(b) && a.bytes != nil && b.bytes != nil && longest <= maxCompared {
				return m.equalSpans(a, b, term.False) // as when the same bytes are converted twice
			}
			return m.And(term.Bool(a.sameShape(b)), m.And(m.Equal(a.offset, b.offset), m.Equal(a.len, b.len)))
		})
	case *iface:
		return pairs(m, x, y, func(a, b boxed, _ *term.Term) *term.Term {
			if !a.sameShape(b) {
				return term.False
			}
			return m.same(a.content, b.content)
		})
	case *funcVal:
		return pairs(m, x, y, func(a, b closure, _ *term.Term) *term.Term {
			if !a.sameShape(b) {
				return term.False
			}
			return m.sameEach(a.captures, b.captures)
		})
	case *array:
		return term.Bool(*x == *y.(*array))
	}
	return term.False
}

func (m *machine) sameEach(xs, ys []value) *term.Term {
	same := term.True
	for i, x := range xs {
		same = m.And(same, m.same(x, ys[i]))
	}
	return same
}

func (m *machine) sameRef(a, b ref) *term.Term {
	if a.object == b.object && a.generation != nil {
		return m.And(m.Equal(a.generation, b.generation), m.samePlace(a, b))
	}
	return m.samePlace(a, b)
}

func (m *machine) isNil(v value) *term.Term {
	switch v := v.(type) {
	case *pointer:
		return where(m, possible(m, v), ref.isNil)
	case *slice:
		return where(m, possible(m, v), window.isNil)
	case *iface:
		return where(m, possible(m, v), boxed.isNil)
	}
	return where(m, possible(m, v.(*funcVal)), func(c closure) *term.Term { return term.Bool(c.fn == nil) })
}

// unbox returns what i holds as a value of the target type, or zero, and where that succeeds.
func (m *machine) unbox(i *iface, target ir.TypeID) (value, *term.Term) {
	t := &m.program.Types[target]
	fits := func(b boxed) bool {
		if b.content == nil || t.Kind != ir.Interface {
			return b.content != nil && b.dynamic == target
		}
		for key := range t.Methods {
			if _, has := m.program.Types[b.dynamic].Methods[key]; !has {
				return false
			}
		}
		return true
	}
	boxes := possible(m, i)
	result := fold(m, boxes, func(b boxed) value {
		switch {
		case !fits(b):
			return m.zero(target)
		case t.Kind == ir.Interface:
			return only(b)
		}
		return b.content
	})
	return result, where(m, boxes, func(b boxed) *term.Term { return term.Bool(fits(b)) })
}
