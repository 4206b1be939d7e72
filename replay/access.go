package replay

import "github.com/checkrelay/checkrelay/internal/ir"

func (m *machine) global(f *frame) value {
	i := f.instr.Index
	if m.globals[i] == nil {
		m.globals[i] = m.newObject(m.program.types[m.program.ir.Globals[i].Type].width)
	}
	return value{ref: m.globals[i]}
}

// target returns what the first argument points to, or traps.
func (m *machine) target(f *frame) (o *object, offset int64, ok bool) {
	p := f.arg(0)
	if p.ref == nil {
		m.trap("nil pointer dereference")
		return nil, 0, false
	}
	return p.ref.(*object), int64(p.bits), true
}

func (m *machine) loadThrough(f *frame) value {
	o, offset, ok := m.target(f)
	if !ok {
		return value{}
	}
	return m.load(o, offset, f.resultType())
}

func (m *machine) storeThrough(f *frame) {
	if o, offset, ok := m.target(f); ok {
		m.store(o, offset, f.argType(1), f.arg(1))
	}
}

func (m *machine) field(f *frame) value {
	t, i := f.argType(0), f.instr.Index
	return f.arg(0).part(t.offsets[i], t.fields[i])
}

func (m *machine) fieldAddr(f *frame) value {
	o, offset, ok := m.target(f)
	if !ok {
		return value{}
	}
	return value{uint64(offset + f.argType(0).elem.offsets[f.instr.Index]), o}
}

// inRange reports whether the second argument is an index below length, or traps.
func (m *machine) inRange(f *frame, length int64) bool {
	if i := f.count(1); i < 0 || i >= length {
		m.trap("index out of range [%s] with length %d", f.show(1), length)
		return false
	}
	return true
}

func (m *machine) index(f *frame) value {
	x, t := f.arg(0), f.argType(0)
	switch {
	case t.Kind == ir.Array && m.inRange(f, t.Len):
		return x.part(f.count(1)*t.elem.width, t.elem)
	case t.Kind == ir.String && m.inRange(f, m.length(f, 0)):
		return value{bits: uint64(m.text(x)[f.count(1)])}
	}
	return value{}
}

// elements returns the first argument, a slice or a pointer to an array, as a slice
// and its element type, or traps.
func (m *machine) elements(f *frame) (s slice, elem *dataType, ok bool) {
	t := f.argType(0)
	if t.Kind == ir.Slice {
		return f.arg(0).slice(), t.elem, true
	}
	o, offset, ok := m.target(f)
	return slice{o, offset, t.elem.Len, t.elem.Len}, t.elem.elem, ok
}

func (m *machine) indexAddr(f *frame) value {
	s, elem, ok := m.elements(f)
	if !ok || !m.inRange(f, s.len) {
		return value{}
	}
	return value{uint64(s.start + f.count(1)*elem.width), s.object}
}
