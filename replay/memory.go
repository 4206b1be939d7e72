package replay

import "slices"

const (
	pageCells = 512
	cellBytes = 24
)

// An object is a variable or a slice's array, as a row of cells. A large one gets
// each page when something other than zero is first written there, so a witness may
// make a buffer that no machine could hold.
type object struct {
	cells []value           // of a small object
	pages map[int64][]value // of a large one
}

func (m *machine) newObject(cells int64) *object {
	const overhead = 32
	switch {
	case cells >= tooWide:
		m.stop(OverBudget, "a variable is too large")
	case cells > pageCells:
		m.allocate(2 * overhead)
		return &object{pages: map[int64][]value{}}
	}
	m.allocate(overhead + cells*cellBytes)
	return &object{cells: make([]value, cells)}
}

func (o *object) read(offset int64, into []value) {
	if o.pages == nil {
		copy(into, o.cells[offset:offset+int64(len(into))])
		return
	}
	for len(into) > 0 {
		at := offset % pageCells
		n := min(int64(len(into)), pageCells-at)
		if page := o.pages[offset/pageCells]; page != nil {
			copy(into[:n], page[at:])
		} else {
			clear(into[:n])
		}
		offset, into = offset+n, into[n:]
	}
}

func (m *machine) write(o *object, offset int64, from []value) {
	if o.pages == nil {
		copy(o.cells[offset:offset+int64(len(from))], from)
		return
	}
	for len(from) > 0 {
		at := offset % pageCells
		n := min(int64(len(from)), pageCells-at)
		page := o.pages[offset/pageCells]
		if page == nil && slices.ContainsFunc(from[:n], func(v value) bool { return !v.isZero() }) {
			m.allocate(pageCells * cellBytes)
			page = make([]value, pageCells)
			o.pages[offset/pageCells] = page
		}
		if page != nil {
			copy(page[at:], from[:n])
		}
		offset, from = offset+n, from[n:]
	}
}

// isBlank reports whether none of n cells, at most a page's worth, was ever written.
func (o *object) isBlank(offset, n int64) bool {
	return o.pages != nil && o.pages[offset/pageCells] == nil && o.pages[(offset+n-1)/pageCells] == nil
}

// zeros is an object of any size that is never written.
var zeros = &object{pages: map[int64][]value{}}

// move copies n cells, which may overlap.
func (m *machine) move(to *object, toOffset int64, from *object, fromOffset, n int64) {
	m.work(n / pageCells)
	backwards := to == from && toOffset > fromOffset
	for done := int64(0); done < n; done += pageCells {
		at, count := done, min(n-done, pageCells)
		if backwards {
			at = n - done - count
		}
		if from.isBlank(fromOffset+at, count) && to.isBlank(toOffset+at, count) {
			continue
		}
		m.bulk(count)
		from.read(fromOffset+at, m.scratch[:count])
		m.write(to, toOffset+at, m.scratch[:count])
	}
}

func (m *machine) load(o *object, offset int64, t *dataType) value {
	if !t.isAggregate() {
		o.read(offset, m.scratch[:1])
		return m.scratch[0]
	}
	m.allocate(product(t.width, cellBytes))
	cells := make([]value, t.width)
	o.read(offset, cells)
	return value{ref: cells}
}

func (m *machine) store(o *object, offset int64, t *dataType, v value) {
	switch {
	case !t.isAggregate():
		m.scratch[0] = v
		m.write(o, offset, m.scratch[:1])
	case v.ref == nil:
		m.move(o, offset, zeros, 0, t.width)
	default:
		m.bulk(t.width)
		m.write(o, offset, v.ref.([]value)[:t.width])
	}
}

// bytes returns a copy of the contents of a slice of bytes.
func (m *machine) bytes(s slice) []byte {
	m.allocate(s.len)
	data := make([]byte, s.len)
	for done := int64(0); done < s.len; done += pageCells {
		cells := m.scratch[:min(s.len-done, pageCells)]
		if s.object.isBlank(s.start+done, int64(len(cells))) {
			continue
		}
		s.object.read(s.start+done, cells)
		for i, cell := range cells {
			data[done+int64(i)] = byte(cell.bits)
		}
	}
	return data
}

func (m *machine) writeBytes(o *object, offset int64, data string) {
	m.bulk(int64(len(data)))
	for len(data) > 0 {
		cells := m.scratch[:min(len(data), pageCells)]
		for i := range cells {
			cells[i] = value{bits: uint64(data[i])}
		}
		m.write(o, offset, cells)
		offset, data = offset+int64(len(cells)), data[len(cells):]
	}
}
