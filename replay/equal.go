package replay

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// equal is Go's ==. It is false if the comparison traps.
func (m *machine) equal(t *dataType, x, y value, depth int) bool {
	m.descend(depth)
	switch t.Kind {
	case ir.Bool, ir.Int:
		return x.bits == y.bits
	case ir.Float:
		return x.float() == y.float()
	case ir.String:
		return m.equalText(x, y)
	case ir.Pointer:
		if x.ref == nil || y.ref == nil {
			return x.ref == nil && y.ref == nil
		}
		if t.elem.Size == 0 {
			m.stop(Unsupported, "two pointers to a type of size zero are compared")
		}
		return x.ref.(*object) == y.ref.(*object) && x.bits == y.bits
	case ir.Interface:
		return m.equalInterfaces(x, y, depth)
	case ir.Struct:
		for i, field := range t.fields {
			if m.work(1); t.Fields[i].Name != "_" && !m.equalParts(field, t.offsets[i], x, y, depth) {
				return false
			}
		}
		return true
	case ir.Array:
		for i := range t.Len {
			if !m.equalParts(t.elem, i*t.elem.width, x, y, depth) {
				return false
			}
		}
		return true
	}
	m.malformed("values of type %q are compared", t.Name)
	return false
}

func (m *machine) equalParts(t *dataType, offset int64, x, y value, depth int) bool {
	return m.equal(t, x.part(offset, t), y.part(offset, t), depth+1)
}

func (m *machine) equalInterfaces(x, y value, depth int) bool {
	if x.ref == nil || y.ref == nil {
		return x.ref == nil && y.ref == nil
	}
	a, b := x.ref.(*boxed), y.ref.(*boxed)
	if a.dynamic != b.dynamic {
		return false
	}
	if a.dynamic.Incomparable {
		m.trap("comparing uncomparable type %.100s", a.dynamic.Name)
		return false
	}
	return m.equal(a.dynamic, a.value, b.value, depth+1)
}

// same reports whether no program could tell two values apart. Unlike equal, it
// takes any type and never traps.
func (m *machine) same(t *dataType, x, y value, depth int) bool {
	m.descend(depth)
	switch t.Kind {
	case ir.Bool, ir.Int, ir.Float:
		return x.bits == y.bits
	case ir.String, ir.History:
		_, xOpaque := x.ref.(opaque)
		_, yOpaque := y.ref.(opaque)
		if xOpaque || yOpaque {
			return xOpaque && yOpaque
		}
		return m.equalText(x, y)
	case ir.Slice:
		return x.slice() == y.slice()
	case ir.Struct:
		for i, field := range t.fields {
			if !m.same(field, x.part(t.offsets[i], field), y.part(t.offsets[i], field), depth+1) {
				return false
			}
		}
		return true
	case ir.Array:
		for i := range t.Len {
			if at := i * t.elem.width; !m.same(t.elem, x.part(at, t.elem), y.part(at, t.elem), depth+1) {
				return false
			}
		}
		return true
	case ir.Interface:
		if x.ref != nil && y.ref != nil && x.ref != y.ref {
			a, b := x.ref.(*boxed), y.ref.(*boxed)
			return a.dynamic == b.dynamic && m.same(a.dynamic, a.value, b.value, depth+1)
		}
	case ir.Function:
		if x.ref != nil && y.ref != nil && x.ref != y.ref {
			return m.sameClosures(x.ref.(*closure), y.ref.(*closure), depth)
		}
	}
	return x == y
}

func (m *machine) sameClosures(a, b *closure, depth int) bool {
	if a.fn != b.fn {
		return false
	}
	for i, t := range a.fn.regs[a.fn.Params:][:a.fn.Captures] {
		if !m.same(t, a.captures[i], b.captures[i], depth+1) {
			return false
		}
	}
	return true
}

func (m *machine) equalText(x, y value) bool {
	a, b := m.text(x), m.text(y)
	m.bulk(int64(min(len(a), len(b))))
	return a == b
}

// descend spends the budgets of one level of a comparison.
func (m *machine) descend(depth int) {
	if m.work(1); depth > maxDepth {
		m.stop(OverBudget, fmt.Sprintf("compared values nest more than %d deep", maxDepth))
	}
}
