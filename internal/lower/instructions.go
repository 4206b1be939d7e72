package lower

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

func (b *body) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case ssa.Value:
		b.values[instr] = b.results(instr)
	case *ssa.Store:
		b.effect(ir.OpStore, b.value(instr.Addr), b.as(pointee(instr.Addr.Type()), b.value(instr.Val)))
	case *ssa.MapUpdate:
		b.mapUpdate(instr)
	case *ssa.Jump:
		b.do(ir.Instr{Op: ir.OpJump, Edges: b.edges(instr.Block())})
	case *ssa.If:
		condition, edges := b.value(instr.Cond), b.edges(instr.Block())
		b.branch(condition, edges[0], edges[1])
	case *ssa.Return:
		b.lowerReturn(instr)
	case *ssa.Panic:
		if isIteratorCheck(instr) {
			b.trap()
		} else {
			b.effect(ir.OpPanic, b.value(instr.X))
		}
	case *ssa.Defer:
		b.deferCall(instr)
	case *ssa.RunDefers:
		b.effect(ir.OpRunDefers)
	case *ssa.Go:
		b.refuse("a goroutine")
	case *ssa.Send:
		b.refuse("a channel")
	default:
		b.refuse("the go/ssa instruction %T", instr)
	}
}

// lowerReturn mends a fault of go/ssa, which drops the running of deferred calls from
// a function whose every defer is in the body of a range over a function.
func (b *body) lowerReturn(instr *ssa.Return) {
	block, resume := instr.Block(), instr.Parent().Recover
	runsDefers := func(instr ssa.Instruction) bool { _, ok := instr.(*ssa.RunDefers); return ok }
	if resume == nil || block == resume || slices.ContainsFunc(block.Instrs, runsDefers) {
		b.effect(ir.OpReturn, b.valueList(instr.Results)...)
		return
	}
	b.effect(ir.OpRunDefers)
	for _, instr := range resume.Instrs { // they load the results and return them
		b.instruction(instr)
	}
}

// isIteratorCheck reports whether go/ssa added the panic, with a string, to catch
// an iterator that misbehaves. In compiled Go that is a run-time error.
func isIteratorCheck(instr *ssa.Panic) bool {
	comment := instr.Block().Comment
	return !instr.Pos().IsValid() && (comment == "yield-invalid" || strings.HasPrefix(comment, "rangefunc.resume"))
}

// results lowers an instruction that may have several results, or none.
func (b *body) results(v ssa.Value) []ir.Reg {
	switch v := v.(type) {
	case *ssa.Call:
		if variant := b.withoutResults(v); variant != nil {
			return b.callFunction(variant, b.operands(&v.Call))
		}
		return b.call(&v.Call, b.operands(&v.Call))
	case *ssa.TypeAssert:
		b.checkAssertable(v.AssertedType)
		return b.do(ir.Instr{Op: ir.OpUnbox, Args: []ir.Reg{b.value(v.X)}}, elements(v.Type())...)
	case *ssa.Lookup:
		return b.mapLookup(v)
	case *ssa.Range:
		if is[*types.Map](v.X.Type()) {
			return b.support("MapRange", b.value(v.X))
		}
		return []ir.Reg{b.value(v.X), b.op(ir.OpAlloc, types.NewPointer(intType))}
	case *ssa.Next:
		if v.IsString {
			return b.support("StringNext", b.values[v.Iter]...)
		}
		return b.mapNext(v)
	case *ssa.Alloc:
		if isConstantMake(v) {
			return nil
		}
	}
	return []ir.Reg{b.result(v)}
}

// checkAssertable refuses the run time's own error types, for which the IR has one stand-in.
func (b *body) checkAssertable(t types.Type) {
	if !types.IsInterface(t) && declaredIn(pointee(t)) == "runtime" {
		b.refuse("a type assertion to %s", b.names.of(t))
	}
}

func (b *body) result(v ssa.Value) ir.Reg {
	t := v.Type()
	switch v := v.(type) {
	case *ssa.BinOp:
		return b.binary(v)
	case *ssa.UnOp:
		return b.unary(v)
	case *ssa.Convert:
		return b.convert(v.X.Type(), t, b.value(v.X))
	case *ssa.ChangeType:
		return b.as(t, b.value(v.X))
	case *ssa.ChangeInterface:
		return b.as(t, b.value(v.X))
	case *ssa.MakeInterface:
		x := b.as(v.X.Type(), b.value(v.X))
		for method := range b.image.Program.MethodSets.MethodSet(v.X.Type()).Methods() {
			if b.image.MayBeHidden(method.Obj()) {
				b.refuse("go:nointerface, on the method %s", method.Obj().Name())
			}
		}
		b.noteBoxed(v.X.Type())
		return b.op(ir.OpBox, t, x)
	case *ssa.SliceToArrayPointer:
		return b.op(ir.OpToArray, t, b.value(v.X))
	case *ssa.Extract:
		return b.values[v.Tuple][v.Index]
	case *ssa.Alloc:
		return b.op(ir.OpAlloc, t)
	case *ssa.Field:
		return b.do(ir.Instr{Op: ir.OpField, Index: v.Field, Args: []ir.Reg{b.value(v.X)}}, t)[0]
	case *ssa.FieldAddr:
		return b.do(ir.Instr{Op: ir.OpFieldAddr, Index: v.Field, Args: []ir.Reg{b.value(v.X)}}, t)[0]
	case *ssa.Index:
		return b.op(ir.OpIndex, t, b.value(v.X), b.value(v.Index))
	case *ssa.IndexAddr:
		return b.op(ir.OpIndexAddr, t, b.value(v.X), b.value(v.Index))
	case *ssa.Slice:
		return b.slice(v)
	case *ssa.MakeSlice:
		return b.op(ir.OpMake, t, b.value(v.Len), b.value(v.Cap))
	case *ssa.MakeMap:
		return b.makeMap(v)
	case *ssa.MakeClosure:
		captures := b.valueList(v.Bindings)
		return b.do(ir.Instr{Op: ir.OpClosure, Text: b.function(v.Fn.(*ssa.Function)).Name, Args: captures}, t)[0]
	case *ssa.MakeChan, *ssa.Select:
		b.refuse("a channel")
	}
	b.refuse("the go/ssa instruction %T", v)
	return 0
}

// isConstantMake reports whether v is the array behind make([]T, n, constant).
// Unlike make, go/ssa's spelling of it would not panic on a capacity that is too large.
func isConstantMake(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "makeslice" || len(*alloc.Referrers()) != 1 {
		return false
	}
	slice, ok := (*alloc.Referrers())[0].(*ssa.Slice)
	return ok && slice.Pos() == alloc.Pos() // or else it is a variable that is called makeslice
}

func (b *body) slice(v *ssa.Slice) ir.Reg {
	if isConstantMake(v.X) {
		return b.op(ir.OpMake, v.Type(), b.value(v.High), b.integer(pointee(v.X.Type()).(*types.Array).Len()))
	}
	args := []ir.Reg{b.value(v.X)}
	if v.Low == nil {
		args = append(args, b.integer(0))
	}
	for _, bound := range []ssa.Value{v.Low, v.High, v.Max} {
		if bound != nil {
			args = append(args, b.value(bound))
		}
	}
	return b.op(ir.OpSlice, v.Type(), args...)
}
