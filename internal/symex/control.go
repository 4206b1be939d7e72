package symex

import (
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// A frame is one call of a function, on all the paths that made it.
type frame struct {
	*function
	caller   *frame
	calledAt ir.Pos
	depth    int

	// entry and survivors are as they were at the call, and recursions counts the calls
	// of this same function below it that an input had a say in.
	entry      *path
	survivors  *term.Term
	recursions int

	waiting  [][]flow // for each block
	returned []flow
	loopBase int // where its own runs start in machine.loops

	defers []deferred
	// recoverRegs are the registers at the first defer, or at the end of block 0.
	recoverRegs []value
	unwinding   []flow // each with the value that it panics with
	// panicCell is the object that holds the panic that this call may recover, or 0.
	panicCell int64
}

// A loopRun is one execution of a loop.
type loopRun struct {
	*loop
	rounds int
	left   bool // some inputs left during this round
}

// probeRounds is how long a loop or a recursion that inputs can end is given to end by
// itself, before it is taken for one that needs a bound.
const probeRounds = 70

// call runs fn, whose captures follow its arguments in args, and returns its results.
func (m *machine) call(fn *function, args []value, panicCell int64) []value {
	if len(args) != fn.Params+fn.Captures {
		panic(fmt.Errorf("%s is called with %d arguments", fn.Name, len(args)))
	}
	f := &frame{
		function: fn, caller: m.frame, calledAt: m.pos, entry: m.path, survivors: m.survivors,
		waiting: make([][]flow, len(fn.Blocks)), loopBase: len(m.loops), panicCell: panicCell,
	}
	if m.checkDepth(f); !m.alive() {
		return nil
	}
	outer, panics := fn.innermost, m.panics
	m.frame, fn.innermost = f, f
	regs := make([]value, len(fn.Regs))
	copy(regs, args)
	forgot := m.forgetFacts(regs[:len(args)])
	f.waiting[0] = []flow{{m.state, regs}}
	m.runItems(f, fn.schedule)
	if recovered := m.unwindFrame(f); recovered.alive() {
		f.waiting[fn.Recover] = []flow{{recovered, f.recoverRegs}}
		m.runItems(f, fn.schedule)
	}
	if slices.ContainsFunc(f.waiting, func(flows []flow) bool { return len(flows) > 0 }) {
		panic("a path was never run") // losing it would prove too much
	}
	m.frame, m.pos, fn.innermost = f.caller, f.calledAt, outer
	m.pendingDefers -= len(f.defers)
	for _, escaping := range f.unwinding {
		m.raise(escaping)
	}
	results := m.resume(f.returned, f.entry, panics)
	if forgot && m.alive() && m.panics == panics {
		m.path = f.entry
	}
	return results
}

// forgetFacts lets a function of strings alone run without the caller's facts. Every call
// on the same strings then gives the very same terms, where the solver would otherwise
// have to prove two differently simplified parsers equal. It reports whether it did.
func (m *machine) forgetFacts(args []value) bool {
	if len(args) == 0 || slices.ContainsFunc(args, func(arg value) bool { _, isText := arg.(*text); return !isText }) {
		return false
	}
	for i, arg := range args {
		args[i] = &text{possible(m, arg.(*text))}
	}
	m.path = knowing(m.path, term.Facts{})
	return true
}

func (m *machine) checkDepth(f *frame) {
	if f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	if f.depth > maxCallDepth {
		m.unsupportedIf(term.True, fmt.Sprintf("a recursion more than %d calls deep", maxCallDepth))
	} else if outer := f.innermost; outer != nil {
		f.recursions = outer.recursions
		if outer.entry.guard != f.entry.guard || outer.survivors != f.survivors {
			f.recursions++
			m.checkBound(f.Name, f.recursions, "recursion", m.pos)
		}
	}
}

// checkBound stops the running paths if a loop or a recursion has gone on too long.
func (m *machine) checkBound(site string, count int, what string, pos ir.Pos) {
	bound, isBounded := m.exploration.Unwind[site]
	switch {
	case m.unwind > 0:
		bound, site = m.unwind, ""
	case !isBounded && count > probeRounds:
		panic(abort{&OpenEnded{site}})
	case !isBounded:
		return
	}
	if count > bound {
		m.stopIf(term.True, Stop{Site: site, Reason: fmt.Sprintf("the %s at %s can go past its bound of %d", what, m.program.Where(pos), bound)})
	}
}

func (m *machine) runItems(f *frame, items []item) {
	for _, it := range items {
		if it.loop != nil {
			m.runLoop(f, it.block, it.loop)
		} else if flows := f.waiting[it.block]; len(flows) > 0 {
			f.waiting[it.block] = nil
			m.runBlock(f, it.block, m.join(flows, f.live[it.block]))
		}
	}
}

// runLoop counts toward the bound only the rounds in which some inputs left and others stayed.
func (m *machine) runLoop(f *frame, head int, l *loop) {
	run, contested := &loopRun{loop: l}, 0
	m.loops = append(m.loops, run)
	var steps lockstep
	for m.runItems(f, l.body); len(f.waiting[head]) > 0 || len(steps.ahead) > 0; m.runItems(f, l.body) {
		if run.rounds++; run.left || steps.ahead != nil {
			contested++
			next := m.join(m.schedule(&steps, f, head, m.join(f.waiting[head], f.live[head])), f.live[head])
			m.state, f.waiting[head] = next.state, nil
			if m.checkBound(l.site, contested, "loop", l.pos); m.alive() {
				f.waiting[head] = []flow{next}
			}
		}
		run.left = false
	}
	m.loops = m.loops[:len(m.loops)-1]
}

func (m *machine) runBlock(f *frame, b int, start flow) {
	m.state = start.state
	regs, instrs := start.values, f.Blocks[b].Instrs
	for i := 0; i < len(instrs) && m.alive(); i++ {
		instr := &instrs[i]
		if instr.Pos.Line != 0 {
			m.pos = instr.Pos
		}
		f.reached[b] = max(f.reached[b], i+1)
		m.spend()
		if b == 0 && f.Recover != 0 && len(f.defers) == 0 {
			f.recoverRegs = append(f.recoverRegs[:0], regs...)
		}
		for _, reg := range instr.Args {
			regs[reg] = m.settle(regs[reg])
		}
		switch {
		case i == len(instrs)-1:
			m.terminate(f, instr, regs)
		case instr.Op == ir.OpConst:
			regs[instr.Dst[0]] = m.constantAt(f.function, b, i)
		default:
			m.execute(operands{instr, f, regs})
		}
	}
}

func (m *machine) terminate(f *frame, instr *ir.Instr, regs []value) {
	switch instr.Op {
	case ir.OpJump:
		m.send(f, instr.Edges[0], m.state, regs)
	case ir.OpIf:
		yes, no := m.split(termOf(regs[instr.Args[0]]))
		if yes.alive() && no.alive() {
			m.send(f, instr.Edges[0], yes, slices.Clone(regs))
		} else {
			m.send(f, instr.Edges[0], yes, regs)
		}
		m.send(f, instr.Edges[1], no, regs)
	case ir.OpReturn:
		f.returned = append(f.returned, flow{m.state, gather(regs, instr.Args)})
	case ir.OpPanic:
		cause := regs[instr.Args[0]]
		m.trapIf(m.isNil(cause))
		m.panicIf(term.True, cause)
	case ir.OpFatal:
		m.fatalIf(term.True)
	default:
		m.unsupportedIf(term.True, instr.Text)
	}
}

// send queues a state, which then owns regs, at the end of an edge.
func (m *machine) send(f *frame, edge ir.Edge, s state, regs []value) {
	if !s.alive() {
		return
	}
	m.state = s
	for i, arg := range gather(regs, edge.Args) {
		regs[f.Blocks[edge.Block].Params[i]] = m.settle(arg)
	}
	for _, run := range m.loops[f.loopBase:] {
		run.left = run.left || !run.contains(f.loopOf[edge.Block])
	}
	f.waiting[edge.Block] = append(f.waiting[edge.Block], flow{s, regs})
}

func gather(regs []value, which []ir.Reg) []value {
	values := make([]value, len(which))
	for i, reg := range which {
		values[i] = regs[reg]
	}
	return values
}

// apply calls a function value.
func (m *machine) apply(f value, args []value, panicCell int64) []value {
	return each(m, possible(m, f.(*funcVal)), func(c closure) []value {
		if m.trapIf(term.Bool(c.fn == nil)); !m.alive() {
			return nil
		}
		return m.call(c.fn, slices.Concat(args, c.captures), panicCell)
	})
}

// invoke calls a method of an interface.
func (m *machine) invoke(i value, key string, args []value, panicCell int64) []value {
	return each(m, possible(m, i.(*iface)), func(b boxed) []value {
		if m.trapIf(b.isNil()); !m.alive() {
			return nil
		}
		t := &m.program.Types[b.dynamic]
		if t.Methods[key] == "" {
			m.unsupportedIf(term.True, fmt.Sprintf("the method %s of %s", key, t.Name))
			return nil
		}
		return m.call(m.function(t.Methods[key]), slices.Concat([]value{b.content}, args), panicCell)
	})
}
