package replay

import (
	"fmt"
	"strings"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A frame is one call of a function.
type frame struct {
	fn     *function
	caller *frame
	depth  int
	regs   []value

	instr   *instruction  // the running one
	next    []instruction // the rest of its block; nil once the function has returned
	pos     ir.Pos        // of the last instruction that had one
	results []value

	deferred    []deferredCall
	recoverable *panicking // the panic for which this is a deferred call
}

func (f *frame) arg(i int) value         { return f.regs[f.instr.Args[i]] }
func (f *frame) argType(i int) *dataType { return f.fn.regs[f.instr.Args[i]] }
func (f *frame) resultType() *dataType   { return f.fn.regs[f.instr.Dst[0]] }

// count returns an argument that is an index or a length. An unsigned one that no
// int64 holds comes out negative, and so out of range, as it should.
func (f *frame) count(i int) int64 { return int64(f.arg(i).bits) }

// show returns an integer argument for a message.
func (f *frame) show(i int) string { return formatInt(f.argType(i), f.arg(i)) }

func (f *frame) values(regs []ir.Reg) []value {
	values := make([]value, len(regs))
	for i, reg := range regs {
		values[i] = f.regs[reg]
	}
	return values
}

// call runs a function until it returns, or until it panics and m.panicking is set.
func (m *machine) call(c *closure, args []value, recoverable *panicking) []value {
	if len(args) != c.fn.Params {
		m.malformed("%q takes %d arguments, not %d", c.fn.Name, c.fn.Params, len(args))
	}
	size := int64(len(c.fn.regs)) * cellBytes
	m.allocate(size)
	m.bulk(int64(len(c.fn.regs)))
	f := &frame{fn: c.fn, caller: m.frame, regs: make([]value, len(c.fn.regs)), next: c.fn.blocks[0], recoverable: recoverable}
	copy(f.regs, args)
	copy(f.regs[len(args):], c.captures)
	if f.caller != nil {
		f.depth = f.caller.depth + 1
	}
	if f.depth > maxDepth {
		m.stop(OverBudget, fmt.Sprintf("calls nest more than %d deep", maxDepth))
	}
	if f.depth == 1 && strings.HasSuffix(c.fn.Name, m.program.ir.Harness) {
		m.trace.restart() // what came before was the initialisers
	}

	m.frame = f
	for f.next != nil {
		f.instr, f.next = &f.next[0], f.next[1:]
		if pos := f.instr.Pos; pos.Line != 0 {
			f.pos = pos
			m.trace.visit(f)
		}
		m.work(int64(1 + len(f.instr.Args)/8))
		f.instr.execute(m, f)
		if m.panicking != nil {
			m.unwind(f)
		}
	}
	// A defer list may keep the frame alive, but nothing that the frame held.
	results := f.results
	m.frame, *f = f.caller, frame{}
	m.memory -= size
	return results
}

// callFrom makes the call of f's instruction.
func (m *machine) callFrom(f *frame, c *closure, args []value) {
	var recoverable *panicking
	if f.fn.Wrapper {
		recoverable = f.recoverable
	}
	results := m.call(c, args, recoverable)
	if m.panicking != nil {
		return
	}
	if len(results) != len(f.instr.Dst) {
		m.malformed("%q returns %d results, not %d", c.fn.Name, len(results), len(f.instr.Dst))
	}
	for i, reg := range f.instr.Dst {
		f.regs[reg] = results[i]
	}
}

func (m *machine) follow(f *frame, edge uint64) {
	e := &f.instr.Edges[edge]
	m.bulk(int64(len(e.Args)))
	values := m.scratch[:0]
	for _, reg := range e.Args {
		values = append(values, f.regs[reg])
	}
	for i, reg := range f.fn.Blocks[e.Block].Params {
		f.regs[reg] = values[i]
	}
	f.next = f.fn.blocks[e.Block]
}

func (m *machine) makeClosure(f *frame) value {
	m.allocate(int64(len(f.instr.Args)) * cellBytes)
	return value{ref: &closure{f.instr.callee, f.values(f.instr.Args)}}
}

func (m *machine) apply(f *frame) {
	if f.arg(0).ref == nil {
		m.trap("call of a nil function")
		return
	}
	m.callFrom(f, f.arg(0).ref.(*closure), f.values(f.instr.Args[1:]))
}

func (m *machine) invoke(f *frame) {
	if f.arg(0).ref == nil {
		m.trap("method call on a nil interface")
		return
	}
	box := f.arg(0).ref.(*boxed)
	name := box.dynamic.Methods[f.instr.Text]
	m.bulk(int64(len(name) + len(f.instr.Text)))
	method := m.program.funcs[name]
	if method == nil || method.Captures != 0 {
		m.malformed("type %q has no method %q", box.dynamic.Name, f.instr.Text)
	}
	args := f.values(f.instr.Args)
	args[0] = box.value
	m.callFrom(f, &closure{fn: method}, args)
}

func (m *machine) unbox(f *frame) {
	want, result, ok, have := f.resultType(), value{}, false, "nil"
	if f.arg(0).ref != nil {
		box := f.arg(0).ref.(*boxed)
		have = box.dynamic.Name
		switch {
		case want.Kind == ir.Interface && m.implements(box.dynamic, want):
			result, ok = f.arg(0), true
		case box.dynamic == want:
			result, ok = box.value, true
		}
	}
	f.regs[f.instr.Dst[0]] = result
	if len(f.instr.Dst) == 2 {
		f.regs[f.instr.Dst[1]] = boolValue(ok)
	} else if !ok {
		m.trap("interface conversion: the value is %.100s, not %.100s", have, want.Name)
	}
}

func (m *machine) implements(t, wanted *dataType) bool {
	all := true
	for key := range wanted.Methods { // to the end, so that the steps do not depend on the order
		m.work(int64(1 + len(key)/64))
		_, has := t.Methods[key]
		all = all && has
	}
	return all
}

func (m *machine) print(f *frame) {
	for i := range f.instr.Args {
		var text string
		if t := f.argType(i); t.Kind == ir.String {
			text = m.text(f.arg(i))
		} else {
			text = describe(t, f.arg(i), 0)
		}
		m.allocate(4 * int64(len(text))) // the buffer grows by copying
		m.output.WriteString(text)
	}
}
