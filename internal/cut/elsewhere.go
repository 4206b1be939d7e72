package cut

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// searchElsewhere reports each I/O call that can run outside a cut. A helper of the cuts
// is exempt only if it is unexported and is never used but by being called from them.
func (a *analysis) searchElsewhere() {
	declared := a.declared()
	var outside []*ssa.Function
	invoked := map[string]bool{}
	for _, fn := range declared {
		for _, instr := range instructions(fn) {
			if call, ok := instr.(ssa.CallInstruction); ok && call.Common().IsInvoke() {
				invoked[call.Common().Method.Id()] = true
			}
			if a.inCuts[fn] && !isOnlyCalled(instr) {
				outside = append(outside, mentioned(instr, false)...)
			}
		}
	}
	for _, fn := range declared {
		if object := fn.Object(); fn.Parent() == nil && (!a.inCuts[fn] || object.Exported() || invoked[object.Id()]) {
			outside = append(outside, fn)
		}
	}
	seen := map[*ssa.Function]bool{}
	for ; len(outside) > 0; outside = outside[1:] {
		if fn := outside[0]; !seen[fn] && !a.cuts[fn] && a.isDeclaredInside(fn) {
			seen[fn] = true
			outside = append(outside, a.searchFunction(fn)...)
		}
	}
}

// searchFunction reports fn's own I/O calls, and returns the functions that it mentions.
func (a *analysis) searchFunction(fn *ssa.Function) (next []*ssa.Function) {
	for _, instr := range instructions(fn) {
		if call, ok := instr.(ssa.CallInstruction); ok && a.ioName(call.Common()) != "" {
			a.breach("%s is called outside the cuts, at %s", a.ioName(call.Common()), a.where(call.Pos(), fn))
		}
		for _, value := range mentioned(instr, false) {
			if object, _ := value.Object().(*types.Func); a.io[object] != "" {
				a.breach("%s is used as a value outside the cuts, at %s", a.io[object], a.where(instr.Pos(), fn))
			}
		}
		next = append(next, mentioned(instr, true)...)
	}
	return next
}

// declared returns every function, method and function literal of the packages. A generic
// function that a cut instantiates is represented by its instances.
func (a *analysis) declared() (all []*ssa.Function) {
	var add func(fn *ssa.Function)
	add = func(fn *ssa.Function) {
		instantiated := false
		for instance := range a.inCuts {
			if instance.Origin() == fn && instance.Parent() == nil {
				instantiated = true
				add(instance)
			}
		}
		if !instantiated {
			all = append(all, fn)
			for _, literal := range fn.AnonFuncs {
				add(literal)
			}
		}
	}
	for _, pkg := range a.packages {
		for _, member := range pkg.Members {
			if fn, ok := member.(*ssa.Function); ok {
				add(fn)
			} else if named, ok := member.Type().(*types.Named); ok && named.Obj() == member.Object() {
				for method := range named.Methods() {
					add(a.image.Program.FuncValue(method))
				}
			}
		}
	}
	return all
}

func instructions(fn *ssa.Function) (all []ssa.Instruction) {
	for _, block := range fn.Blocks {
		all = append(all, block.Instrs...)
	}
	return all
}

// mentioned returns the functions among an instruction's operands, with or without the one that it calls.
func mentioned(instr ssa.Instruction, withCallee bool) (functions []*ssa.Function) {
	call, isCall := instr.(ssa.CallInstruction)
	for _, operand := range instr.Operands(nil) {
		if fn, ok := (*operand).(*ssa.Function); ok && (withCallee || !isCall || operand != &call.Common().Value) {
			functions = append(functions, fn)
		}
	}
	return functions
}

// isOnlyCalled reports whether instr makes a closure that is called and goes nowhere else.
func isOnlyCalled(instr ssa.Instruction) bool {
	closure, ok := instr.(*ssa.MakeClosure)
	return ok && !slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
		call, ok := user.(ssa.CallInstruction)
		return !ok || slices.Contains(call.Common().Args, ssa.Value(closure))
	})
}
