package lower

import (
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// An effects decides whether a function may do anything but compute its results.
//
// It finds the registers that may refer to old memory: memory that was there before
// the call. Order and calling context are ignored, and of new memory it knows only
// the kinds of old references that have been put somewhere into it.
type effects struct {
	*lowerer
	funcs     []*ir.Func
	old       map[*ir.Func][]bool // by register
	returnOld map[*ir.Func]bool
	storedOld map[ir.Kind]bool
	changed   bool
	closures  []*ir.Func // those made during the call
	found     bool       // it may have an effect
	formats   bool       // it may call the formatting methods of other values
}

func (l *lowerer) effectsOf(root *ir.Func) *effects {
	e := &effects{lowerer: l, old: map[*ir.Func][]bool{}, returnOld: map[*ir.Func]bool{}, storedOld: map[ir.Kind]bool{}}
	e.reach(root)
	for reg := range root.Params {
		e.mark(root, ir.Reg(reg), true)
	}
	for e.changed && !e.found {
		e.changed = false
		for i := 0; i < len(e.funcs); i++ {
			for _, block := range e.funcs[i].Blocks {
				for k := range block.Instrs {
					e.visit(e.funcs[i], &block.Instrs[k])
				}
			}
		}
	}
	return e
}

func (e *effects) reach(f *ir.Func) {
	if e.old[f] == nil {
		e.funcs, e.old[f], e.changed = append(e.funcs, f), make([]bool, len(f.Regs)+1), true
	}
}

// references returns the kinds of the references that a value of a type holds.
func (e *effects) references(id ir.TypeID) (kinds []ir.Kind) {
	switch t := e.program.Types[id]; t.Kind {
	case ir.Pointer, ir.Slice, ir.Interface, ir.Function:
		return []ir.Kind{t.Kind}
	case ir.Array:
		return e.references(t.Elem)
	default:
		for _, field := range t.Fields {
			kinds = append(kinds, e.references(field.Type)...)
		}
		return kinds
	}
}

func (e *effects) mark(f *ir.Func, reg ir.Reg, old bool) {
	if old && !e.old[f][reg] && len(e.references(f.Regs[reg])) > 0 {
		e.old[f][reg], e.changed = true, true
	}
}

func (e *effects) noteStored(id ir.TypeID) {
	for _, kind := range e.references(id) {
		e.changed, e.storedOld[kind] = e.changed || !e.storedOld[kind], true
	}
}

func (e *effects) visit(f *ir.Func, instr *ir.Instr) {
	isOld := func(reg ir.Reg) bool { return e.old[f][reg] }
	old := slices.ContainsFunc(instr.Args, isOld)
	switch instr.Op {
	case ir.OpGlobal, ir.OpRecover:
		old = true
	case ir.OpLoad:
		old = old || slices.ContainsFunc(e.references(f.Regs[instr.Dst[0]]), func(kind ir.Kind) bool { return e.storedOld[kind] })
	case ir.OpStore, ir.OpCopy, ir.OpAppend, ir.OpClear:
		e.found = e.found || isOld(instr.Args[0])
		if old {
			e.noteStored(e.program.Types[f.Regs[instr.Args[0]]].Elem)
		}
		old = false
	case ir.OpClosure:
		callee := e.byName[instr.Text]
		if !slices.Contains(e.closures, callee) {
			e.closures = append(e.closures, callee)
			e.reach(callee)
		}
		for i, arg := range instr.Args {
			e.mark(callee, ir.Reg(callee.Params+i), isOld(arg))
		}
		old = false
	case ir.OpReturn:
		e.changed, e.returnOld[f] = e.changed || old && !e.returnOld[f], e.returnOld[f] || old
	case ir.OpCall, ir.OpInvoke, ir.OpApply, ir.OpDefer, ir.OpDeferOn:
		old = e.visitCall(f, instr)
	case ir.OpPanic:
		// fmt recovers, and formats the value with that value's own methods.
		e.found = e.found || !e.standard[f] && !e.isPlainText(f, instr.Args[0])
	case ir.OpUnsupported:
		e.found = e.found || !slices.Contains([]string{orderMatters, panicOrderMatters, entryOrderMatters}, instr.Text) && !e.isConfined(f)
	case ir.OpFatal, ir.OpPrint, ir.OpDrawBool, ir.OpDrawInt, ir.OpDrawAny, ir.OpDrawBytes, ir.OpDrawString, ir.OpDrawHistory,
		ir.OpAssume, ir.OpAssert, ir.OpAssertEqual, ir.OpCover, ir.OpUnreachable, ir.OpNote, ir.OpNoOverflow:
		e.found = e.found || instr.Op != ir.OpFatal || !e.standard[f]
	}
	for _, reg := range instr.Dst {
		e.mark(f, reg, old)
	}
	for _, edge := range instr.Edges {
		for i, arg := range edge.Args {
			e.mark(f, f.Blocks[edge.Block].Params[i], isOld(arg))
		}
	}
}

// visitCall passes the arguments to every possible callee, and reports whether a result may be old.
func (e *effects) visitCall(f *ir.Func, instr *ir.Instr) (old bool) {
	args := instr.Args
	var callees []*ir.Func
	switch instr.Op {
	case ir.OpCall:
		callees = append(callees, e.byName[instr.Text])
	case ir.OpInvoke:
		for _, dynamic := range e.boxed {
			if name := e.program.Types[dynamic.id].Methods[instr.Text]; name != "" {
				callees = append(callees, e.byName[name])
			}
		}
	default:
		if instr.Op == ir.OpDeferOn {
			args = args[1:]
		}
		e.found, args = e.found || e.old[f][args[0]], args[1:] // an old function value could be anything
		callees = slices.DeleteFunc(slices.Clone(e.closures), func(callee *ir.Func) bool { return callee.Params != len(args) })
	}
	for _, callee := range callees {
		if callee.Blocks == nil {
			// Of the type switches only these two write, through their first argument.
			writes := callee.Name == "intrinsic.AssignError" || callee.Name == "intrinsic.Swap"
			e.found = e.found || writes && e.old[f][args[0]]
			e.formats = e.formats || callee.Name == "intrinsic.Format"
			if callee.Name == "intrinsic.AssignError" {
				e.noteStored(f.Regs[args[1]])
				e.storedOld[ir.Pointer], e.storedOld[ir.Slice], e.storedOld[ir.Function] = true, true, true
			}
			continue
		}
		e.reach(callee)
		for i, arg := range args {
			e.mark(callee, ir.Reg(i), e.old[f][arg])
		}
		old = old || e.returnOld[callee]
	}
	return old
}

// isConfined reports whether f cannot change the program's memory, whatever it does
// that is unsupported: it is in the library, and holds no old reference and no function.
func (e *effects) isConfined(f *ir.Func) bool {
	return e.standard[f] && !slices.Contains(e.old[f], true) &&
		!slices.ContainsFunc(f.Regs, func(id ir.TypeID) bool { return e.program.Types[id].Kind == ir.Function })
}

// isPlainText reports whether reg, an interface, holds a string with no methods or a run-time error.
func (e *effects) isPlainText(f *ir.Func, reg ir.Reg) bool {
	for _, block := range f.Blocks {
		for _, instr := range block.Instrs {
			if instr.Op == ir.OpBox && instr.Dst[0] == reg {
				id := f.Regs[instr.Args[0]]
				t := e.program.Types[id]
				return id == e.program.RuntimeError || t.Kind == ir.String && len(t.Methods) == 0
			}
		}
	}
	return false
}
