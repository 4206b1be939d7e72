package cut

import (
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// A walk counts I/O calls along the paths of one cut.
type walk struct {
	*analysis
	cut    Cut
	counts map[*ssa.BasicBlock]int // the most I/O calls from a block on; inProgress while it is being counted
}

const inProgress = -1

func (a *analysis) examine(cut Cut, fn *ssa.Function) Cut {
	w := walk{a, cut, map[*ssa.BasicBlock]int{}}
	w.cut.MaxIOCalls = w.function(fn, fn.Pos(), fn)
	if w.cut.MaxIOCalls > 1 {
		a.breach("the cut %s, at %s, can make %d I/O calls on one path", cut.Name, a.where(fn.Pos(), fn), w.cut.MaxIOCalls)
	}
	return w.cut
}

func (w *walk) function(fn *ssa.Function, calledAt token.Pos, caller *ssa.Function) int {
	if fn == nil || len(fn.Blocks) == 0 || w.image.Missing(fn) != "" || !w.isDeclaredInside(fn) {
		w.breach("the cut %s makes a call at %s that cannot be followed: it is dynamic, or leaves the claim's packages", w.cut.Name, w.where(calledAt, caller))
		return 0
	}
	if _, seen := w.counts[fn.Blocks[0]]; !seen {
		w.inCuts[fn] = true
		found := Function{Name: fn.String(), Where: w.where(fn.Pos(), caller)}
		for _, block := range fn.Blocks {
			successors := []int{}
			for _, next := range block.Succs {
				successors = append(successors, next.Index)
			}
			found.Blocks = append(found.Blocks, successors)
		}
		w.cut.Functions = append(w.cut.Functions, found)
	}
	return w.block(fn.Blocks[0])
}

// isDeclaredInside is also true of the wrappers that go/ssa makes, which belong to no package.
func (a *analysis) isDeclaredInside(fn *ssa.Function) bool {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	for _, pkg := range a.packages {
		if fn.Pkg == pkg {
			return true
		}
	}
	return fn.Pkg == nil
}

// block treats recursion as the loop that it is.
func (w *walk) block(b *ssa.BasicBlock) int {
	if count, seen := w.counts[b]; seen {
		if count == inProgress {
			w.cut.LoopFree = false
			w.breach("the cut %s has a loop or a recursion at %s", w.cut.Name, w.where(firstPos(b), b.Parent()))
		}
		return max(count, 0)
	}
	w.counts[b] = inProgress
	own, after := 0, 0
	for _, instr := range b.Instrs {
		if call, ok := instr.(ssa.CallInstruction); ok {
			own += w.call(call)
		}
	}
	for _, next := range b.Succs {
		after = max(after, w.block(next))
	}
	w.counts[b] = own + after
	return own + after
}

func (w *walk) call(call ssa.CallInstruction) int {
	fn := call.Parent()
	if _, ok := call.Common().Value.(*ssa.Builtin); ok {
		return 0
	}
	if name := w.ioName(call.Common()); name != "" {
		w.cut.IOCalls = append(w.cut.IOCalls, Call{name, fn.String(), call.Block().Index, w.where(call.Pos(), fn)})
		return 1
	}
	return w.function(call.Common().StaticCallee(), call.Pos(), fn)
}

func firstPos(b *ssa.BasicBlock) token.Pos {
	for _, instr := range b.Instrs {
		if instr.Pos().IsValid() {
			return instr.Pos()
		}
	}
	return token.NoPos
}
