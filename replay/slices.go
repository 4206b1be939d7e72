package replay

import (
	"math"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// length returns that of the ith argument, a string or a slice.
func (m *machine) length(f *frame, i int) int64 {
	if f.argType(i).Kind == ir.String {
		return int64(len(m.text(f.arg(i))))
	}
	return f.arg(i).slice().len
}

// maxElements is the greatest capacity that Go's run time allows.
func maxElements(elem *dataType) int64 {
	if elem.Size == 0 {
		return math.MaxInt64
	}
	return ir.MaxAlloc / elem.Size
}

func (m *machine) newSlice(elem *dataType, length, capacity int64) *slice {
	return &slice{object: m.newObject(product(capacity, elem.width)), len: length, cap: capacity}
}

func (m *machine) makeSlice(f *frame) value {
	elem, length, capacity := f.resultType().elem, f.count(0), f.count(1)
	if length < 0 || length > capacity || capacity > maxElements(elem) {
		return m.trap("make with length %s and capacity %s is out of range", f.show(0), f.show(1))
	}
	return value{ref: m.newSlice(elem, length, capacity)}
}

func (m *machine) makeRoomy(f *frame) value {
	elem, length := f.resultType().elem, f.count(0)
	if length < 0 || length > maxElements(elem) {
		return m.trap("make with length %s is out of range", f.show(0))
	}
	return value{ref: m.newSlice(elem, length, m.chooseCapacity(elem, length, 0))}
}

// chooseCapacity returns the capacity of a new array for length elements, which
// replaces one of the old capacity.
func (m *machine) chooseCapacity(elem *dataType, length, old int64) int64 {
	const (
		doublesUpTo = 256
		roundsUpTo  = 2048 // bytes
	)
	usual := length
	if elem.Size > 0 {
		usual = max(length, old+min(old, doublesUpTo+old/4))
		if size := product(usual, elem.Size); size <= roundsUpTo {
			m.bulk(size / 8)
			usual = int64(cap(slices.Grow([]byte(nil), int(size)))) / elem.Size // the allocator's size class
		}
	}
	return m.choose(witness.Capacity, length, maxElements(elem), min(usual, maxElements(elem)))
}

// fill copies the first n elements of the second argument, a string or a slice, to
// the elements of s from at on.
func (m *machine) fill(f *frame, s slice, at, n int64) {
	width := f.argType(0).elem.width
	if f.argType(1).Kind == ir.String {
		m.writeBytes(s.object, s.start+at, m.text(f.arg(1))[:n])
		return
	}
	from := f.arg(1).slice()
	m.move(s.object, s.start+at*width, from.object, from.start, product(n, width))
}

func (m *machine) copySlice(f *frame) value {
	to := f.arg(0).slice()
	n := min(to.len, m.length(f, 1))
	m.fill(f, to, 0, n)
	return intValue(n)
}

func (m *machine) clearSlice(f *frame) {
	s := f.arg(0).slice()
	m.move(s.object, s.start, zeros, 0, product(s.len, f.argType(0).elem.width))
}

func (m *machine) appendSlice(f *frame) value {
	old, elem, more := f.arg(0).slice(), f.argType(0).elem, m.length(f, 1)
	if more == 0 {
		return f.arg(0)
	}
	if more > maxElements(elem)-old.len {
		return m.trap("append makes a slice that is too long")
	}
	grown := old
	grown.len += more
	if grown.len > old.cap {
		grown = *m.newSlice(elem, grown.len, m.chooseCapacity(elem, grown.len, old.cap))
		m.move(grown.object, 0, old.object, old.start, product(old.len, elem.width))
	}
	m.fill(f, grown, old.len, more)
	return value{ref: &grown}
}

func (m *machine) toArray(f *frame) value {
	s, want := f.arg(0).slice(), f.resultType().elem.Len
	switch {
	case s.len < want:
		return m.trap("cannot convert a slice with length %d to an array with length %d", s.len, want)
	case s.object == nil:
		return value{}
	}
	return value{uint64(s.start), s.object}
}

func (m *machine) reslice(f *frame) value {
	if f.argType(0).Kind == ir.String {
		text := m.text(f.arg(0))
		low, high, _, ok := m.bounds(f, int64(len(text)), int64(len(text)), "length")
		if !ok {
			return value{}
		}
		return value{ref: text[low:high]}
	}
	s, elem, ok := m.elements(f)
	if !ok {
		return value{}
	}
	low, high, limit, ok := m.bounds(f, s.len, s.cap, "capacity")
	if !ok || s.object == nil {
		return value{}
	}
	return value{ref: &slice{s.object, s.start + low*elem.width, high - low, limit - low}}
}

// bounds returns the three indexes of a slice expression, or traps.
func (m *machine) bounds(f *frame, length, capacity int64, measure string) (low, high, limit int64, ok bool) {
	indexes := [...]int64{0, length, capacity}
	for i := range len(f.instr.Args) - 1 {
		indexes[i] = f.count(i + 1)
	}
	low, high, limit = indexes[0], indexes[1], indexes[2]
	if 0 <= low && low <= high && high <= limit && limit <= capacity {
		return low, high, limit, true
	}
	if len(f.instr.Args) == 2 {
		m.trap("slice bounds out of range [%s:] with length %d", f.show(1), length)
		return 0, 0, 0, false
	}
	var given []string
	for i := 1; i < len(f.instr.Args); i++ {
		given = append(given, f.show(i))
	}
	m.trap("slice bounds out of range [%s] with %s %d", strings.Join(given, ":"), measure, capacity)
	return 0, 0, 0, false
}
