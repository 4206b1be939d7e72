package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// In f() + x, Go allows x to be read before f runs, although neither go/ssa nor today's
// compiler does that. So such a read is also tried before each call that it may
// overtake, and a path on which the two differ is unsupported. It cannot overtake a call
// whose result it needs, nor one that comes before the && or || whose right operand it is in.

// A trial is a read, to be made early, after the steps that compute its address.
type trial struct {
	read  ssa.Value
	steps []ssa.Value // in order, ending with read

	made    ir.Reg // false if a step would have panicked
	results []ir.Reg
}

// planTrials finds what in fn may overtake a call.
func (o *order) planTrials(fn *ssa.Function) {
	o.rank = map[ssa.Instruction]int{}
	for _, block := range fn.Blocks {
		for i, instr := range block.Instrs {
			o.rank[instr] = i
		}
	}
	tried := map[triedLoad]bool{}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if v, ok := instr.(ssa.Value); ok && (isSharedRead(v) || mayPanic(v)) && !isResultLoad(v) && !isOnlyAssigned(v) {
				o.planTrialsOf(v, tried)
			}
		}
	}
}

// A triedLoad is a trial that serves for the later loads of its address too.
type triedLoad struct {
	in      *scope
	call    *ssa.Call
	address ssa.Value
}

func (o *order) planTrialsOf(v ssa.Value, tried map[triedLoad]bool) {
	s, instr := o.innermost(readPos(v)), v.(ssa.Instruction)
	if s == nil {
		return
	}
	for s.parent != &o.root && !s.conditional {
		s = s.parent
	}
	for _, call := range s.writers {
		if o.precedes(instr, call) {
			continue
		}
		// A call behind && or || may not run: the trial goes before the branch.
		var point ssa.Instruction = call
		for block := call.Block(); !block.Dominates(instr.Block()); {
			block = block.Idom()
			point = block.Instrs[len(block.Instrs)-1]
		}
		t := &trial{read: v}
		if !o.findSteps(t, v, point) {
			continue
		}
		o.overtakes[v] = true
		if load, ok := v.(*ssa.UnOp); ok {
			key := triedLoad{s, call, load.X}
			if tried[key] {
				continue
			}
			tried[key] = true
		}
		if isSharedRead(v) {
			o.trialsBefore[point], o.trialsOf[v] = append(o.trialsBefore[point], t), append(o.trialsOf[v], t)
		}
	}
}

// precedes reports whether a has always run when b does.
func (o *order) precedes(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return o.rank[a] < o.rank[b]
	}
	return a.Block().Dominates(b.Block())
}

// findSteps adds to t what it takes to compute v before point, and reports whether that can be done.
func (o *order) findSteps(t *trial, v ssa.Value, point ssa.Instruction) bool {
	instr, ok := v.(ssa.Instruction)
	if !ok || slices.Contains(t.steps, v) {
		return true
	}
	switch v.(type) {
	case *ssa.Alloc, *ssa.MakeMap:
		if statement := o.outermost(v.Pos()); statement != nil && statement == o.outermost(readPos(t.read)) {
			return false // a literal, which may still be half filled
		}
	}
	if o.precedes(instr, point) {
		return true
	}
	if !isRepeatable(v) {
		return false
	}
	for _, operand := range instr.Operands(nil) {
		if *operand != nil && !o.findSteps(t, *operand, point) {
			return false
		}
	}
	t.steps = append(t.steps, v)
	return true
}

// isRepeatable reports whether v does nothing but compute a value, or panic.
func isRepeatable(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice, *ssa.SliceToArrayPointer,
		*ssa.Extract, *ssa.TypeAssert, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType:
		return true
	case *ssa.Convert:
		return !is[*types.Slice](v.Type())
	case *ssa.UnOp:
		return v.Op != token.ARROW
	case *ssa.BinOp:
		return is[*types.Basic](v.X.Type())
	}
	return false
}

// isResultLoad reports whether v fetches a result that the return statement has set.
func isResultLoad(v ssa.Value) bool {
	load, ok := v.(*ssa.UnOp)
	if !ok || v.Pos().IsValid() {
		return false
	}
	_, converts := load.X.(*ssa.SliceToArrayPointer)
	return !converts && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		_, returns := user.(*ssa.Return)
		return returns
	})
}

// isOnlyAssigned reports whether v is the target of an assignment, which Go checks after the calls.
func isOnlyAssigned(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
			if store, ok := user.(*ssa.Store); ok {
				return store.Addr != v
			}
			part, ok := user.(ssa.Value)
			return !ok || !isOnlyAssigned(part)
		})
	}
	return false
}

// try makes a trial. The steps' registers are replaced when the steps are lowered in their own place.
func (b *body) try(t *trial) {
	results := elements(t.read.Type())
	t.made = b.newReg(boolType)
	for _, result := range results {
		t.results = append(t.results, b.newReg(result))
	}
	join := b.newBlock(append([]ir.Reg{t.made}, t.results...)...)
	leave := func(made bool, result func(i int) ir.Reg) {
		args := []ir.Reg{b.truth(made)}
		for i := range results {
			args = append(args, b.as(results[i], result(i)))
		}
		b.do(ir.Instr{Op: ir.OpJump, Edges: []ir.Edge{{Block: join, Args: args}}})
	}
	giveUp := func() { leave(false, func(i int) ir.Reg { return b.zero(results[i]) }) }
	giveUpIf := func(condition ir.Reg) { b.when(condition, giveUp) }
	b.trying = true
	b.when(b.truth(true), func() { // a branch, so that join has a way in even if a step is refused
		for _, step := range t.steps {
			b.foresee(step, giveUpIf)
			b.values[step] = b.results(step)
		}
		leave(true, func(i int) ir.Reg { return b.values[t.read][i] })
	})
	b.trying = false
	giveUp()
	b.enter(join)
}

// compareTrials refuses the paths on which read, just made, would have differed earlier.
func (b *body) compareTrials(read ssa.Value) {
	for _, t := range b.order.trialsOf[read] {
		b.when(b.op(ir.OpNot, boolType, t.made), func() { b.refuse(orderMatters) })
		b.requireSame(read, t.results)
	}
}
