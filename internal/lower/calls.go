package lower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower/model"
)

// operandValues returns a call's arguments, after its interface or function value if it has one.
func operandValues(call *ssa.CallCommon) []ssa.Value {
	switch call.Value.(type) {
	case *ssa.Builtin, *ssa.Function:
		return call.Args
	}
	return append([]ssa.Value{call.Value}, call.Args...)
}

func (b *body) operands(call *ssa.CallCommon) []ir.Reg { return b.valueList(operandValues(call)) }

func (b *body) call(call *ssa.CallCommon, operands []ir.Reg) []ir.Reg {
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		return b.builtin(callee, call.Args, operands)
	case *ssa.Function:
		return b.callStatic(callee, operands, call.Args)
	}
	instr := ir.Instr{Op: ir.OpApply, Args: operands}
	if call.IsInvoke() {
		instr.Op, instr.Text = ir.OpInvoke, b.noteInvoked(call.Value.Type(), call.Method)
	}
	return b.do(instr, elements(call.Signature().Results())...)
}

// isSpecial reports whether a call of fn is something other than a call of its body.
func (l *lowerer) isSpecial(fn *ssa.Function) bool {
	return l.image.Missing(fn) != "" || fn.Blocks == nil
}

// callStatic calls fn. Its arguments are also given as values, if it is called directly.
func (b *body) callStatic(fn *ssa.Function, args []ir.Reg, values []ssa.Value) []ir.Reg {
	switch {
	case !b.isSpecial(fn):
		return b.callFunction(fn, args)
	case packageOf(fn) == load.ProvePath:
		return b.callProve(fn, args)
	case packageOf(fn) == model.IntrinsicPath:
		return b.callIntrinsic(fn, args, values)
	case b.image.Missing(fn) == "":
		b.refuse("a call of %s: its source was not loaded", b.names.function(fn))
	}
	b.refuse("a call of %s: %s", b.names.function(fn), b.image.Missing(fn))
	return nil
}

func (b *body) callFunction(fn *ssa.Function, args []ir.Reg) []ir.Reg {
	instr := ir.Instr{Op: ir.OpCall, Text: b.function(fn).Name}
	for i, arg := range args {
		instr.Args = append(instr.Args, b.as(fn.Params[i].Type(), arg))
	}
	return b.do(instr, elements(fn.Signature.Results())...)
}

// proveOps are the functions and methods of package prove. The *P is not passed on.
var proveOps = map[string]ir.Op{
	"Bool": ir.OpDrawBool, "Int": ir.OpDrawInt, "Any": ir.OpDrawAny, "Bytes": ir.OpDrawBytes,
	"String": ir.OpDrawString, "History": ir.OpDrawHistory, "Assume": ir.OpAssume, "Assert": ir.OpAssert,
	"AssertEqual": ir.OpAssertEqual, "AssertSame": ir.OpAssertEqual, "Cover": ir.OpCover,
	"Unreachable": ir.OpUnreachable, "Note": ir.OpNote, "NoOverflow": ir.OpNoOverflow, "Unwind": ir.OpUnwind,
}

func (b *body) callProve(fn *ssa.Function, args []ir.Reg) []ir.Reg {
	results := elements(fn.Signature.Results())
	switch name := fn.Object().Name(); {
	case name == "Suggest":
		return nil
	case name == "Append":
		return b.do(ir.Instr{Op: ir.OpExtend, Args: args}, results...)
	case proveOps[name] != "":
		return b.do(ir.Instr{Op: proveOps[name], Args: args[1:]}, results...)
	}
	b.refuse("a call of %s inside a harness", b.names.function(fn))
	return nil
}

func (b *body) deferCall(v *ssa.Defer) {
	call := &v.Call
	args := b.operands(call)
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		if callee.Name() == "recover" {
			b.refuse("defer recover()")
		}
		args = append([]ir.Reg{b.thunk(call)}, args...)
	case *ssa.Function:
		if b.isSpecial(callee) {
			args = append([]ir.Reg{b.thunk(call)}, args...)
		} else {
			args = append([]ir.Reg{b.value(callee)}, args...)
		}
	default:
		if call.IsInvoke() && b.image.BoundThrough(call.Pos()) != nil { // the compiler panics only at the call
			b.when(b.op(ir.OpIsNil, boolType, args[0]), func() { b.refuse("deferring a method of a nil interface through a type parameter") })
		}
		if call.IsInvoke() {
			b.op(ir.OpUnbox, call.Value.Type(), args[0]) // a nil interface panics now, not later
			args = append([]ir.Reg{b.thunk(call)}, args...)
		}
	}
	if v.DeferStack == nil {
		b.effect(ir.OpDefer, args...)
	} else {
		b.effect(ir.OpDeferOn, append([]ir.Reg{b.value(v.DeferStack)}, args...)...)
	}
}

// checkReceiver refuses a method value or a deferred method of a type parameter's value,
// if the receiver is only reached from that value. go/ssa goes there at once, as Go does
// for other types, but the compiler waits for the call.
func (b *body) checkReceiver(instr ssa.Instruction) {
	var pos token.Pos
	var operands []ssa.Value
	switch instr := instr.(type) {
	case *ssa.MakeClosure:
		pos, operands = instr.Pos(), instr.Bindings
	case *ssa.Defer:
		pos, operands = instr.Call.Pos(), operandValues(&instr.Call)
	}
	parameter := b.image.BoundThrough(pos)
	if parameter == nil {
		return
	}
	if t := instr.Parent().TypeArgs()[parameter.Index()]; !types.IsInterface(t) && !types.Identical(t, operands[0].Type()) {
		b.at(pos)
		b.refuse("binding a method of %s through a type parameter, when its receiver is a %s", b.names.of(t), b.names.of(operands[0].Type()))
	}
}

// thunk returns a function value that takes the operands of call and makes it.
func (b *body) thunk(call *ssa.CallCommon) ir.Reg {
	out := b.newFunc(b.out.Name+"$defer", token.NoPos)
	out.Pos, out.Wrapper, b.standard[out] = b.pos, true, b.standard[b.out]
	thunk := b.newBody(out)
	var operands []ir.Reg
	var params []*types.Var
	for _, v := range operandValues(call) {
		operands = append(operands, thunk.param(v.Type()))
		params = append(params, types.NewParam(token.NoPos, nil, "", types.Default(v.Type())))
	}
	thunk.attempt(func() {
		if builtin, ok := call.Value.(*ssa.Builtin); ok && builtin.Name() == "panic" {
			thunk.effect(ir.OpPanic, operands...)
			return
		}
		thunk.call(call, operands)
		thunk.effect(ir.OpReturn)
	})
	signature := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), nil, false)
	return b.do(ir.Instr{Op: ir.OpClosure, Text: out.Name}, signature)[0]
}

// withoutResults returns a model's variant of the callee that has no results, if
// the call ignores them. A write of opaque text is supported; its byte count is not.
func (l *lowerer) withoutResults(call *ssa.Call) *ssa.Function {
	callee, ok := call.Call.Value.(*ssa.Function)
	if !ok || callee.Pkg == nil || len(*call.Referrers()) > 0 {
		return nil
	}
	switch callee.Pkg.Pkg.Path() + "." + callee.Name() {
	case "fmt.Fprint", "fmt.Fprintln":
		return callee.Pkg.Func("fprint")
	case "fmt.Fprintf":
		return callee.Pkg.Func("fprintf")
	case "strings.WriteString":
		if receiver := callee.Params[0].Type(); isNamed(pointee(receiver), "strings", "Builder") {
			return l.image.Program.LookupMethod(receiver, callee.Pkg.Pkg, "add")
		}
	}
	return nil
}
