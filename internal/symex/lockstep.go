package symex

import (
	"maps"
	"math"
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// A lockstep reorders the rounds of a loop whose cursor moves by a small amount that
// inputs decide, as when it decodes UTF-8. Merged round by round, the cursor would be
// symbolic and every read a table lookup. Merged position by position, it stays constant.
// Only the order changes: each input still runs each of its rounds once.
type lockstep struct {
	cursor   ir.Reg // an integer, or a pointer to a variable that is one
	position int64
	ahead    map[int64][]flow
	ended    bool
}

// maxStride is the most positions over which one round may scatter the inputs.
const maxStride = 8

// schedule takes the flows that have just finished a round, and returns those to run next.
func (m *machine) schedule(l *lockstep, f *frame, head int, arrived flow) []flow {
	if l.ahead == nil && !l.ended && m.unwind == 0 {
		m.findCursor(l, f.Blocks[head], f.live[head], arrived)
	}
	if l.ahead == nil {
		return []flow{arrived}
	}
	if arrived.alive() {
		at := m.cursorOf(arrived, l.cursor)
		if !isNear(at) || at.Lo.Int64() <= l.position {
			return append(l.end(), arrived)
		}
		m.scatter(l, arrived, at)
	}
	if len(l.ahead) == 0 {
		return l.end()
	}
	l.position = slices.Min(slices.Collect(maps.Keys(l.ahead)))
	next := l.ahead[l.position]
	delete(l.ahead, l.position)
	return next
}

// findCursor looks among what the loop's first block reads, since that block tests it.
func (m *machine) findCursor(l *lockstep, head ir.Block, live []int, arrived flow) {
	for _, instr := range head.Instrs {
		for _, reg := range instr.Args {
			if !slices.Contains(live, int(reg)) {
				continue
			}
			varies := slices.Contains(head.Params, reg) || isPointer(arrived.values[reg])
			if at := m.cursorOf(arrived, reg); varies && isNear(at) && at.Op != term.Const {
				l.cursor, l.position, l.ahead = reg, math.MinInt64, map[int64][]flow{}
				return
			}
		}
	}
}

func isPointer(v value) bool {
	_, ok := v.(*pointer)
	return ok
}

// cursorOf returns the integer that a register holds or points to, or nil.
func (m *machine) cursorOf(f flow, reg ir.Reg) *term.Term {
	v := f.values[reg]
	if p, ok := v.(*pointer); ok && len(p.options) == 1 {
		v = f.heap.Get(p.options[0].is.object)
	}
	m.state = f.state
	if s, ok := m.settle(v).(scalar); ok && !s.IsBool {
		return s.Term
	}
	return nil
}

func isNear(at *term.Term) bool {
	return at != nil && term.Bits(32, true).Contains(at.Interval) && at.Count().Int64() <= maxStride
}

// scatter files each part of a flow under the position of its cursor.
func (m *machine) scatter(l *lockstep, rest flow, at *term.Term) {
	for position := at.Lo.Int64(); rest.alive(); position++ {
		here := flow{rest.state, slices.Clone(rest.values)}
		if m.state, rest.path = rest.state, nil; position < at.Hi.Int64() {
			here.state, rest.state = m.split(m.Equal(at, term.Int(position)))
		}
		if !here.alive() {
			continue
		}
		if p, ok := here.values[l.cursor].(*pointer); ok {
			here.heap = here.heap.Set(p.options[0].is.object, scalar{term.Int(position)})
		} else {
			here.values[l.cursor] = scalar{term.Int(position)}
		}
		l.ahead[position] = append(l.ahead[position], here)
	}
}

// end returns all the flows that were waiting, to go on round by round.
func (l *lockstep) end() (waiting []flow) {
	for _, position := range slices.Sorted(maps.Keys(l.ahead)) {
		waiting = append(waiting, l.ahead[position]...)
	}
	l.ahead, l.ended = nil, true
	return waiting
}
