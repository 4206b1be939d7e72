package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// builtin lowers a call of a built-in function. It needs values only for their types.
func (b *body) builtin(fn *ssa.Builtin, values []ssa.Value, args []ir.Reg) []ir.Reg {
	var t types.Type = nothingType
	if len(values) > 0 {
		t = values[0].Type()
	}
	results := elements(fn.Type().(*types.Signature).Results())
	plain := func(op ir.Op) []ir.Reg { return b.do(ir.Instr{Op: op, Args: args}, results...) }
	switch name := fn.Name(); {
	case name == "print" || name == "println":
		b.print(values, args, name == "println")
		return nil
	case is[*types.Chan](t):
		b.refuse("a channel")
	case name == "len" && is[*types.Map](t):
		return b.support("MapLen", args...)
	case name == "clear" && is[*types.Map](t):
		return b.support("MapClear", args...)
	case name == "delete":
		return b.support("MapDelete", args[0], b.packKey(mapType(values[0]).Key(), args[1]))
	case name == "min" || name == "max":
		best := args[0]
		for _, arg := range args[1:] {
			best = b.extreme(name, results[0], best, arg)
		}
		return []ir.Reg{best}
	case name == "recover":
		return []ir.Reg{b.recover()}
	case name == "ssa:wrapnilchk":
		return args[:1] // the wrapper goes on to load through it, which traps
	case builtinOps[name] != "":
		return plain(builtinOps[name])
	case name == "complex" || name == "real" || name == "imag":
		b.refuse("complex numbers")
	}
	b.refuse("unsafe.%s", fn.Name())
	return nil
}

var builtinOps = map[string]ir.Op{
	"len": ir.OpLen, "cap": ir.OpCap, "append": ir.OpAppend, "copy": ir.OpCopy, "clear": ir.OpClear,
	"ssa:deferstack": ir.OpDeferList,
}

func (b *body) extreme(name string, t types.Type, x, y ir.Reg) ir.Reg {
	x, y = b.as(t, x), b.as(t, y)
	switch {
	case isBasic(t, types.IsFloat):
		wide, function := types.Typ[types.Float64], map[string]string{"min": "FloatMin", "max": "FloatMax"}[name]
		return b.op(ir.OpConvert, t, b.support(function, b.op(ir.OpConvert, wide, x), b.op(ir.OpConvert, wide, y))[0])
	case name == "min":
		return b.choose(t, b.less(t, y, x), y, x)
	}
	return b.choose(t, b.less(t, x, y), y, x)
}

func (b *body) print(values []ssa.Value, args []ir.Reg, line bool) {
	var pieces []ir.Reg
	for i, arg := range args {
		if !isBasic(values[i].Type(), types.IsBoolean|types.IsInteger|types.IsString) {
			b.refuse("printing a %s", b.names.of(values[i].Type()))
		}
		if line && i > 0 {
			pieces = append(pieces, b.text(" "))
		}
		pieces = append(pieces, arg)
	}
	if line {
		pieces = append(pieces, b.text("\n"))
	}
	b.effect(ir.OpPrint, pieces...)
}
