package replay

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A panicking is a panic of the program, with the violation that it is if it escapes.
type panicking struct {
	Violation
	value     value
	recovered bool
}

type deferredCall struct {
	fn   value
	args []value
}

// trap starts the panic of a failed run-time check. Its result stands in for that
// of the instruction, and is never used.
func (m *machine) trap(format string, args ...any) value {
	text := opaque{"runtime error: " + fmt.Sprintf(format, args...)}
	m.startPanic(&boxed{m.program.types[m.program.ir.RuntimeError], value{ref: text}})
	return value{}
}

func (m *machine) raise(f *frame) {
	if f.arg(0).ref == nil {
		m.trap("panic called with nil argument")
		return
	}
	m.startPanic(f.arg(0).ref.(*boxed))
}

func (m *machine) startPanic(box *boxed) {
	const cost = 64 // of describing it, in steps
	m.work(cost)
	detail := "panic: " + describe(box.dynamic, box.value, 3)
	m.allocate(int64(len(detail)))
	m.trace.event(detail)
	m.panicking = &panicking{Violation: m.violation(ir.NoTrap, detail), value: value{ref: box}}
}

func (m *machine) deferCall(on *frame, fnAndArgs []value) {
	m.allocate(int64(4+len(fnAndArgs)) * cellBytes)
	on.deferred = append(on.deferred, deferredCall{fnAndArgs[0], fnAndArgs[1:]})
}

func (m *machine) deferOn(f *frame) {
	on := f.arg(0).ref.(*frame)
	if on.fn == nil {
		m.malformed("a call is deferred on a function that has returned")
	}
	m.deferCall(on, f.values(f.instr.Args[1:]))
}

// callDeferred takes the last call off f's list and makes it, on behalf of p if not nil.
func (m *machine) callDeferred(f *frame, p *panicking) {
	last := f.deferred[len(f.deferred)-1]
	f.deferred = f.deferred[:len(f.deferred)-1]
	if last.fn.ref == nil {
		m.trap("call of a nil function")
		return
	}
	m.call(last.fn.ref.(*closure), last.args, p)
}

func (m *machine) runDefers(f *frame) {
	for len(f.deferred) > 0 && m.panicking == nil {
		m.callDeferred(f, nil)
	}
}

// unwind makes f's deferred calls during a panic. Then either f goes on at its
// recover block, or it is over and the panic passes to its caller.
func (m *machine) unwind(f *frame) {
	for len(f.deferred) > 0 {
		p := m.panicking
		m.panicking = nil
		m.callDeferred(f, p)
		if m.panicking == nil && p != nil && !p.recovered {
			m.panicking = p // otherwise a new panic has replaced it, or it is over
		}
	}
	f.next = nil
	if m.panicking == nil {
		f.next = f.fn.blocks[f.fn.Recover]
	}
}

func (m *machine) recoverPanic(f *frame) value {
	p := f.recoverable
	if p == nil || p.recovered {
		return value{}
	}
	p.recovered = true
	m.trace.event("recovered")
	return p.value
}
