package symex

import (
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// A deferred is one executed defer. A frame's list is shared by all its paths.
type deferred struct {
	path    *path
	pos     ir.Pos
	pending int64 // an object that holds true until the call starts
	callee  value
	args    []value
}

func (m *machine) trapIf(cond *term.Term) {
	if cond != term.False {
		m.panicIf(cond, only(boxed{m.program.RuntimeError, only(opaque)}))
	}
}

func (m *machine) panicIf(cond *term.Term, cause value) {
	if m.pendingDefers == 0 {
		m.fatalIf(cond)
	} else if yes, no := m.split(cond); yes.alive() {
		m.state = no
		m.panics++
		m.raise(flow{yes, []value{cause}})
	}
}

func (m *machine) fatalIf(cond *term.Term) { m.escape(m.finishIf(cond)) }

// raise hands a panic to the running frame, unless nothing could recover it.
func (m *machine) raise(panicking flow) {
	if m.pendingDefers == 0 {
		m.escape(m.finish(panicking.state))
	} else {
		m.frame.unwinding = append(m.frame.unwinding, panicking)
	}
}

func (m *machine) escape(inputs *term.Term) {
	noTrap := m.obligations[ir.NoTrap]
	noTrap.Violation = m.Or(noTrap.Violation, inputs)
}

func (m *machine) deferCall(f *frame, callee value, args []value) {
	f.defers = append(f.defers, deferred{m.path, m.pos, m.allocate(scalar{term.True}).object, callee, args})
	m.pendingDefers++
}

// runDeferred makes the call on the running paths that deferred it and have not made it yet.
func (m *machine) runDeferred(d deferred, panicCell int64) {
	pending := m.heap.Get(d.pending)
	if pending == nil || !m.alive() {
		return
	}
	m.either(m.And(m.passedThrough(d.path), termOf(pending)), func() []value {
		m.pos, m.heap = d.pos, m.heap.Set(d.pending, scalar{term.False})
		m.apply(d.callee, d.args, panicCell)
		return nil
	}, func() []value { return nil })
}

func (m *machine) runDefers(f *frame) {
	for _, d := range slices.Backward(f.defers) {
		m.runDeferred(d, 0)
	}
}

// unwindFrame runs the deferred calls of the paths that are panicking. It returns those
// that recovered, and leaves the others in f.unwinding.
func (m *machine) unwindFrame(f *frame) (recovered state) {
	for _, d := range slices.Backward(f.defers) {
		panicking := m.join(f.unwinding, nil)
		f.unwinding = nil

		m.state = recovered
		m.runDeferred(d, 0)
		recovered = m.state
		if !panicking.alive() {
			continue
		}

		m.state = panicking.state
		cell := m.allocate(panicking.values[0]).object
		if m.runDeferred(d, cell); !m.alive() {
			continue
		}
		calm, still := m.split(m.isNil(m.heap.Get(cell)))
		if still.alive() {
			f.unwinding = append(f.unwinding, flow{still, panicking.values})
		}
		recovered = m.join(slices.DeleteFunc([]flow{{state: recovered}, {state: calm}}, func(f flow) bool { return !f.alive() }), nil).state
	}
	return recovered
}

// recoverPanic takes the panic out of the frame's cell.
func (m *machine) recoverPanic(f *frame) value {
	none := only(boxed{})
	if f.panicCell == 0 {
		return none
	}
	cause := m.heap.Get(f.panicCell)
	m.heap = m.heap.Set(f.panicCell, none)
	return cause
}
