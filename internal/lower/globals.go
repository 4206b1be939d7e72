package lower

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
)

// global returns the address of v, and brings in every step that may change it.
func (b *body) global(v *ssa.Global) ir.Reg {
	index, seen := b.globals[v]
	if !seen {
		if why := b.whyUnknown(v); why != "" {
			b.refuse("the variable %s: %s", qualified(v.Object()), why)
		}
		index = len(b.program.Globals)
		b.globals[v] = index
		b.program.Globals = append(b.program.Globals, ir.Global{Name: v.Pkg.Pkg.Path() + "." + v.Name(), Type: b.typeID(pointee(v.Type()))})
		for _, step := range b.touching[v] {
			b.needStep(step)
		}
	}
	return b.do(ir.Instr{Op: ir.OpGlobal, Index: index}, v.Type())[0]
}

func (l *lowerer) whyUnknown(v *ssa.Global) string {
	if why := l.image.Unknown(v); why != "" {
		return why
	}
	for _, step := range l.touching[v] {
		if step.Func == nil {
			return "its initialisation needs cgo, or something else that the checker leaves out"
		}
		if why := l.lost[step]; why != "" {
			return why
		}
	}
	return ""
}

func (l *lowerer) needStep(step *load.Step) {
	l.needed[step] = true
	l.function(step.Func)
}

// loseDoomedSteps adds to l.lost the needed steps that no path gets through, and reports whether there are any.
func (l *lowerer) loseDoomedSteps() (found bool) {
	if len(l.needed) == 0 {
		return false
	}
	returns := map[*ir.Func]bool{}
	for changed := true; changed; {
		changed = false
		for _, f := range slices.Backward(l.program.Funcs) { // callees mostly come later
			if !returns[f] && (f.Recover != 0 || len(l.obstacles(f, returns)) == 0) {
				returns[f], changed = true, true
			}
		}
	}
	for _, step := range l.image.Steps {
		if f := l.funcs[step.Func]; l.needed[step] && !returns[f] {
			// One that can only panic stays: the program would panic too.
			if instr := l.firstUnsupported(f, returns, map[*ir.Func]bool{}); instr != nil {
				l.lost[step] = fmt.Sprintf("its initialisation reaches %s (%s)", instr.Text, l.program.Where(instr.Pos))
				found = true
			}
		}
	}
	return found
}

// obstacles returns the instructions at which the paths through f stop, or none if one of them returns.
func (l *lowerer) obstacles(f *ir.Func, returns map[*ir.Func]bool) []*ir.Instr {
	stops := func(instr ir.Instr) bool {
		return instr.Op.IsTerminator() || instr.Op == ir.OpCall && !returns[l.byName[instr.Text]]
	}
	var found []*ir.Instr
	queue, seen := []int{0}, map[int]bool{0: true}
	for ; len(queue) > 0; queue = queue[1:] {
		instrs := f.Blocks[queue[0]].Instrs
		last := &instrs[slices.IndexFunc(instrs, stops)]
		if last.Op == ir.OpReturn {
			return nil
		}
		found = append(found, last)
		for _, edge := range last.Edges {
			if !seen[edge.Block] {
				queue, seen[edge.Block] = append(queue, edge.Block), true
			}
		}
	}
	return found
}

func (l *lowerer) firstUnsupported(f *ir.Func, returns, seen map[*ir.Func]bool) *ir.Instr {
	seen[f] = true
	for _, instr := range l.obstacles(f, returns) {
		if instr.Op == ir.OpUnsupported {
			return instr
		}
		if callee := l.byName[instr.Text]; instr.Op == ir.OpCall && !seen[callee] {
			if found := l.firstUnsupported(callee, returns, seen); found != nil {
				return found
			}
		}
	}
	return nil
}
