package ir

import (
	"errors"
	"regexp"
)

// letters abbreviates the kinds, for signatures.
var letters = map[Kind]byte{
	Bool: 'b', Int: 'n', Float: 'x', String: 's', Pointer: 'p', Slice: 'l',
	Array: 'a', Struct: 'r', Interface: 'i', Function: 'f', History: 'h',
}

// signatures gives the kinds of each op's results and arguments, as a pattern over
// "results=arguments" with one letter for each register.
var signatures = compileSignatures(map[Op]string{
	OpConst: "[bnxs]=", OpZero: ".=", OpOpaque: "s=", OpMove: ".=.", OpConvert: "[nx]=[nx]",
	OpField: ".=r", OpIndex: ".=an|n=sn", OpLen: "n=[sl]", OpCap: "n=l",

	OpAdd: "n=nn|x=xx|s=ss", OpSub: "n=nn|x=xx", OpMul: "n=nn|x=xx", OpDiv: "n=nn|x=xx", OpRem: "n=nn",
	OpNeg: "n=n|x=x", OpAnd: "n=nn", OpOr: "n=nn", OpXor: "n=nn", OpNot: "n=n|b=b", OpShl: "n=nn", OpShr: "n=nn",
	OpLess: "b=nn|b=xx", OpAtMost: "b=nn|b=xx", OpIsNil: "b=[plfi]", OpSame: "b=..", OpEqual: "b=(bb|nn|xx|ss|pp|aa|rr|ii)",

	OpAlloc: "p=", OpGlobal: "p=", OpLoad: ".=p", OpStore: "=p.", OpFieldAddr: "p=p", OpIndexAddr: "p=[lp]n",
	OpMake: "l=nn", OpMakeRoomy: "l=n", OpCopy: "n=l[ls]", OpClear: "=l", OpToString: "s=l", OpToArray: "p=l",
	OpSlice: "s=snn?|l=[lp]nn?n?", OpAppend: "l=l[ls]",

	OpBox: "i=[^i]", OpUnbox: ".b?=i", OpClosure: "f=.*", OpCall: ".*=.*", OpApply: ".*=f.*", OpInvoke: ".*=i.*",
	OpDefer: "=f.*", OpDeferList: "p=", OpDeferOn: "=pf.*", OpRunDefers: "=", OpRecover: "i=", OpPrint: "=[bns]*",

	OpJump: "=", OpIf: "=b", OpReturn: "=.*", OpPanic: "=i", OpFatal: "=", OpUnsupported: "=",

	OpDrawBool: "b=s", OpDrawInt: "n=snn", OpDrawAny: "n=s", OpDrawBytes: "l=snn", OpDrawString: "s=snn",
	OpDrawHistory: "h=s", OpExtend: "h=hl", OpAssume: "=b", OpAssert: "=sb", OpAssertEqual: "=sll|=shh",
	OpCover: "=sb", OpUnreachable: "=s", OpNote: "=sb", OpUnwind: "=n", OpNoOverflow: "=", OpChoose: "n=n",
})

func compileSignatures(patterns map[Op]string) map[Op]*regexp.Regexp {
	compiled := make(map[Op]*regexp.Regexp, len(patterns))
	for op, pattern := range patterns {
		compiled[op] = regexp.MustCompile("^(?:" + pattern + ")$")
	}
	return compiled
}

func (p *Program) validateSignature(f *Func, instr *Instr) error {
	signature := signatures[instr.Op]
	if signature == nil {
		return errors.New("unknown instruction")
	}
	shape := make([]byte, 0, len(instr.Dst)+1+len(instr.Args))
	for _, reg := range instr.Dst {
		shape = append(shape, letters[p.Types[f.Regs[reg]].Kind])
	}
	shape = append(shape, '=')
	for _, reg := range instr.Args {
		shape = append(shape, letters[p.Types[f.Regs[reg]].Kind])
	}
	if !signature.Match(shape) {
		return errors.New("its operands are of the wrong number or kind")
	}
	return nil
}
