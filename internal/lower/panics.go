package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

func mayPanic(v ssa.Value) bool {
	valid := func(address ssa.Value) bool {
		switch address.(type) {
		case *ssa.Alloc, *ssa.Global, *ssa.FreeVar, *ssa.FieldAddr, *ssa.IndexAddr:
			return true
		}
		return false
	}
	switch v := v.(type) {
	case *ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice, *ssa.SliceToArrayPointer, *ssa.TypeAssert:
		return true
	case *ssa.FieldAddr:
		return !valid(v.X)
	case *ssa.UnOp:
		return v.Op == token.MUL && !valid(v.X)
	case *ssa.BinOp:
		return slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, v.Op) || !is[*types.Basic](v.X.Type())
	}
	return false
}

// foresee gives failsIf, one after another, the conditions on which v would panic.
// It leaves out a key that cannot be hashed.
func (b *body) foresee(v ssa.Value, failsIf func(ir.Reg)) {
	if !mayPanic(v) {
		return
	}
	wide := types.Typ[types.Int64]
	widened := func(n ir.Reg) ir.Reg { return b.op(ir.OpConvert, wide, n) }
	length := func(x ssa.Value) ir.Reg {
		if is[*types.Pointer](x.Type()) {
			failsIf(b.op(ir.OpIsNil, boolType, b.value(x)))
		}
		if array, ok := pointee(x.Type()).Underlying().(*types.Array); ok {
			return widened(b.integer(array.Len()))
		}
		return widened(b.op(ir.OpLen, intType, b.value(x)))
	}
	index := func(x, i ssa.Value) {
		at := widened(b.value(i))
		failsIf(b.less(wide, at, b.zero(wide)))
		failsIf(b.atMost(wide, length(x), at))
	}
	switch v := v.(type) {
	case *ssa.UnOp:
		failsIf(b.op(ir.OpIsNil, boolType, b.value(v.X)))
	case *ssa.FieldAddr:
		failsIf(b.op(ir.OpIsNil, boolType, b.value(v.X)))
	case *ssa.Index:
		index(v.X, v.Index)
	case *ssa.IndexAddr:
		index(v.X, v.Index)
	case *ssa.SliceToArrayPointer:
		failsIf(b.less(wide, length(v.X), widened(b.integer(pointee(v.Type()).Underlying().(*types.Array).Len()))))
	case *ssa.TypeAssert:
		if !v.CommaOk {
			ok := b.do(ir.Instr{Op: ir.OpUnbox, Args: []ir.Reg{b.value(v.X)}}, v.AssertedType, boolType)[1]
			failsIf(b.op(ir.OpNot, boolType, ok))
		}
	case *ssa.BinOp:
		if t := v.Y.Type(); v.Op == token.SHL || v.Op == token.SHR {
			failsIf(b.less(t, b.value(v.Y), b.zero(t)))
		} else if isBasic(t, types.IsInteger) {
			failsIf(b.op(ir.OpEqual, boolType, b.value(v.Y), b.zero(t)))
		}
	case *ssa.Slice:
		last := b.zero(wide)
		for _, bound := range []ssa.Value{v.Low, v.High, v.Max} {
			if bound != nil {
				next := widened(b.value(bound))
				failsIf(b.less(wide, next, last))
				last = next
			}
		}
		beyond := b.less(wide, length(v.X), last)
		if !is[*types.Slice](v.X.Type()) || v.High == nil {
			failsIf(beyond)
			return
		}
		// A capacity that Go chose is costly to ask for, so only the paths that need it do.
		ask, done := b.newBlock(), b.newBlock()
		b.branch(beyond, ir.Edge{Block: ask}, ir.Edge{Block: done})
		b.enter(ask)
		failsIf(b.less(wide, widened(b.op(ir.OpCap, intType, b.value(v.X))), last))
		b.do(ir.Instr{Op: ir.OpJump, Edges: []ir.Edge{{Block: done}}})
		b.enter(done)
	}
}
