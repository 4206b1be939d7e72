package replay

import (
	"context"
	"fmt"
	"strings"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// The budgets of one run.
const (
	maxSteps  = 100_000_000
	maxMemory = 1 << 30
	maxDepth  = 100_000
)

// A machine is the state of one run.
type machine struct {
	ctx     context.Context
	program *Program
	globals []*object
	frame   *frame // the innermost

	// panicking is set by an instruction that panics, and stays set while frames
	// return, but not while a deferred call runs.
	panicking *panicking

	inputs        inputs
	checkOverflow bool

	outcome Outcome
	marked  map[mark]bool
	output  strings.Builder
	trace   trace

	steps, nextPoll, memory int64
	scratch                 [pageCells]value
}

func newMachine(ctx context.Context, p *Program, w *witness.Witness) *machine {
	return &machine{
		ctx: ctx, program: p, globals: make([]*object, len(p.ir.Globals)),
		inputs: newInputs(w), marked: map[mark]bool{}, trace: trace{goal: w.Obligation},
	}
}

// work spends steps.
func (m *machine) work(steps int64) {
	const pollEvery = 1 << 16
	if m.steps += steps; m.steps < m.nextPoll {
		return
	}
	if m.steps > maxSteps {
		m.stop(OverBudget, fmt.Sprintf("the run takes more than %d steps", maxSteps))
	}
	if err := m.ctx.Err(); err != nil {
		panic(halt{err})
	}
	m.nextPoll = m.steps + pollEvery
}

// bulk spends the steps for one pass over so many cells or bytes.
func (m *machine) bulk(count int64) { m.work(count / 8) }

// allocate spends memory, before it is taken. The count does not fall when garbage
// is collected, so the same run always meets the budget at the same place.
func (m *machine) allocate(bytes int64) {
	if bytes < 0 || bytes > maxMemory-m.memory {
		m.stop(OverBudget, fmt.Sprintf("the run allocates more than %d MiB", maxMemory>>20))
	}
	m.memory += bytes
}

// where returns the innermost position that is known.
func (m *machine) where() string {
	const reach = 16
	for f, i := m.frame, 0; f != nil && i < reach; f, i = f.caller, i+1 {
		if f.pos.Line != 0 {
			return m.program.ir.Where(f.pos)
		}
	}
	return "?"
}

// stop ends the run here.
func (m *machine) stop(end End, reason string) {
	m.outcome.End, m.outcome.Reason = end, m.where()+": "+reason
	panic(halt{})
}

// malformed ends the run with an error.
func (m *machine) malformed(format string, args ...any) {
	panic(halt{fmt.Errorf("malformed IR: %s: %s", m.where(), fmt.Sprintf(format, args...))})
}

// die ends the run with a violation of no_trap.
func (m *machine) die(v Violation) {
	if !m.outcome.Violates(ir.NoTrap) {
		m.outcome.Violated = append(m.outcome.Violated, v)
	}
	m.outcome.End, m.outcome.Reason = Trapped, v.Where+": "+v.Detail
	panic(halt{})
}

func (m *machine) fatal(format string, args ...any) {
	v := m.violation(ir.NoTrap, fmt.Sprintf(format, args...))
	m.trace.event(v.Detail)
	m.die(v)
}

// violation describes a failure of the running instruction.
func (m *machine) violation(name, detail string) Violation {
	const maxStack = 32
	v, skipped := Violation{Name: name, Where: m.where(), Detail: detail}, 0
	for f := m.frame; f != nil && f.caller != nil; f = f.caller { // the entry is not the user's code
		if len(v.Stack) == maxStack {
			v.Stack = append(v.Stack, fmt.Sprintf("and %d more", f.depth))
			break
		}
		if f.fn.Wrapper && f != m.frame && skipped < maxStack {
			skipped++ // the user did not write it
			continue
		}
		line := f.fn.Name + " at " + m.program.ir.Where(f.pos)
		m.allocate(int64(len(line)))
		v.Stack = append(v.Stack, line)
	}
	return v
}
