package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A typeSwitch is an intrinsic that does reflection's job. It is a switch over
// all the program's dynamic types, so it is lowered last.
type typeSwitch struct {
	intrinsic *ssa.Function
	out       *ir.Func
}

func (b *body) callIntrinsic(fn *ssa.Function, args []ir.Reg, values []ssa.Value) []ir.Reg {
	text := func() string { return constant.StringVal(values[0].(*ssa.Const).Value) }
	switch fn.Object().Name() {
	case "IsEmpty":
		return []ir.Reg{b.truth(b.image.Sizes.Sizeof(fn.TypeArgs()[0]) == 0)}
	case "CloneMap":
		return []ir.Reg{b.as(fn.Params[0].Type(), b.support("MapClone", args...)[0])}
	case "Opaque":
		return []ir.Reg{b.op(ir.OpOpaque, stringType)}
	case "Choose":
		return b.do(ir.Instr{Op: ir.OpChoose, Text: text(), Args: args[1:]}, intType)
	case "Unsupported":
		b.refuse("%s", text())
	case "Fatal":
		b.when(b.truth(true), func() { b.do(ir.Instr{Op: ir.OpFatal, Text: text()}) })
		return nil
	}
	i := slices.IndexFunc(b.switches, func(s typeSwitch) bool { return s.intrinsic == fn })
	if i < 0 {
		i = len(b.switches)
		b.switches = append(b.switches, typeSwitch{fn, b.newFunc(b.names.function(fn), token.NoPos)})
	}
	return b.do(ir.Instr{Op: ir.OpCall, Text: b.switches[i].out.Name, Args: args}, elements(fn.Signature.Results())...)
}

func (l *lowerer) lowerTypeSwitches() {
	for _, s := range l.switches {
		l.lowerTypeSwitch(s)
	}
}

func (l *lowerer) lowerTypeSwitch(s typeSwitch) {
	b := l.newBody(s.out)
	var args []ir.Reg
	for _, p := range s.intrinsic.Params {
		args = append(args, b.param(p.Type()))
	}
	// cases adds a case for each dynamic type that matches.
	cases := func(matches func(types.Type) bool, then func(t types.Type, x ir.Reg)) {
		for _, dynamic := range l.boxed {
			if matches(dynamic.Type) {
				x := b.do(ir.Instr{Op: ir.OpUnbox, Args: args[:1]}, dynamic.Type, boolType)
				b.when(x[1], func() { then(dynamic.Type, x[0]) })
			}
		}
	}
	var otherwise []ir.Reg
	switch s.intrinsic.Name() {
	case "Comparable":
		incomparable := func(t types.Type) bool { return !types.Comparable(t) }
		cases(incomparable, func(types.Type, ir.Reg) { b.effect(ir.OpReturn, b.truth(false)) })
		otherwise = append(otherwise, b.truth(true))
	case "IsErrorTarget":
		cases(isErrorTarget, func(_ types.Type, x ir.Reg) {
			b.effect(ir.OpReturn, b.op(ir.OpNot, boolType, b.op(ir.OpIsNil, boolType, x)))
		})
		otherwise = append(otherwise, b.truth(false))
	case "AssignError":
		cases(isErrorTarget, func(t types.Type, x ir.Reg) { b.assignError(pointee(t), x, args[1]) })
		otherwise = append(otherwise, b.truth(false))
	case "SliceLen":
		cases(is[*types.Slice], func(_ types.Type, x ir.Reg) { b.effect(ir.OpReturn, b.op(ir.OpLen, intType, x)) })
		otherwise = append(otherwise, b.integer(-1))
	case "Swap":
		cases(is[*types.Slice], func(t types.Type, x ir.Reg) { b.swap(t.Underlying().(*types.Slice).Elem(), x, args[1], args[2]) })
	case "Format":
		effects := l.formattingEffects()
		cases(func(t types.Type) bool { return effects.of(t) != "" }, func(t types.Type, _ ir.Reg) {
			b.refuse("formatting a %s: %s may have a side effect", l.names.of(t), effects.of(t))
		})
	}
	b.effect(ir.OpReturn, otherwise...)
}

func isErrorTarget(t types.Type) bool {
	return is[*types.Pointer](t) && (types.IsInterface(pointee(t)) || types.AssignableTo(pointee(t), errorType))
}

func (b *body) assignError(t types.Type, target, err ir.Reg) {
	b.checkAssertable(t)
	sources := []types.Type{t}
	for _, dynamic := range b.boxed { // a struct with no name takes a named one, and the reverse
		if !types.IsInterface(t) && !types.Identical(dynamic.Type, t) && types.AssignableTo(dynamic.Type, t) {
			sources = append(sources, dynamic.Type)
		}
	}
	for _, source := range sources {
		x := b.do(ir.Instr{Op: ir.OpUnbox, Args: []ir.Reg{err}}, source, boolType)
		b.when(x[1], func() {
			b.effect(ir.OpStore, target, b.as(t, x[0]))
			b.effect(ir.OpReturn, x[1])
		})
	}
	b.effect(ir.OpReturn, b.truth(false))
}

func (b *body) swap(element types.Type, slice, i, j ir.Reg) {
	pointer := types.NewPointer(element)
	p, q := b.op(ir.OpIndexAddr, pointer, slice, i), b.op(ir.OpIndexAddr, pointer, slice, j)
	x, y := b.op(ir.OpLoad, element, p), b.op(ir.OpLoad, element, q)
	b.effect(ir.OpStore, p, y)
	b.effect(ir.OpStore, q, x)
	b.effect(ir.OpReturn)
}
