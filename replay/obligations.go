package replay

import (
	"github.com/checkrelay/checkrelay/internal/bytediff"
	"github.com/checkrelay/checkrelay/internal/ir"
)

// A mark is a name in one of an outcome's lists.
type mark struct {
	list ir.Op
	name string
}

// name returns the first argument, which names an input or an obligation.
func (m *machine) name(f *frame) string {
	name := m.text(f.arg(0))
	m.bulk(int64(len(name)))
	return name
}

// isFirst reports whether the name is new to the list.
func (m *machine) isFirst(list ir.Op, name string) bool {
	const overhead = 1024 // of an entry in an outcome, and in its JSON
	if m.marked[mark{list, name}] {
		return false
	}
	m.allocate(overhead + int64(len(name)))
	m.marked[mark{list, name}] = true
	return true
}

func (m *machine) violate(name, detail string) {
	if m.isFirst(ir.OpAssert, name) {
		m.outcome.Violated = append(m.outcome.Violated, m.violation(name, detail))
		m.trace.reach(name, "violated")
	}
}

func (m *machine) assume(f *frame) {
	if !f.arg(0).isTrue() {
		m.stop(Discarded, "the assumption does not hold")
	}
}

func (m *machine) assert(f *frame) {
	if name := m.name(f); !f.arg(1).isTrue() {
		m.violate(name, "")
	}
}

func (m *machine) assertEqual(f *frame) {
	name, before := m.name(f), m.memory
	var sides [2][]byte
	for i := range sides {
		if f.argType(i+1).Kind == ir.Slice {
			sides[i] = m.bytes(f.arg(i + 1).slice())
		} else {
			history := m.text(f.arg(i + 1))
			m.allocate(int64(len(history)))
			sides[i] = []byte(history)
		}
	}
	m.work((m.memory - before) / 64)
	m.memory = before // the copies are garbage at once
	if detail := bytediff.Describe(sides[0], sides[1]); detail != "" {
		m.violate(name, detail)
	}
}

func (m *machine) cover(f *frame) {
	if name := m.name(f); f.arg(1).isTrue() && m.isFirst(ir.OpCover, name) {
		m.outcome.Covered = append(m.outcome.Covered, name)
		m.trace.reach(name, "covered")
	}
}

func (m *machine) note(f *frame) {
	if name := m.name(f); f.arg(1).isTrue() && m.isFirst(ir.OpNote, name) {
		m.outcome.Noted = append(m.outcome.Noted, name)
		m.trace.event("noted " + name)
	}
}
