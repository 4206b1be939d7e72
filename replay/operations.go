package replay

import "github.com/checkrelay/checkrelay/internal/ir"

// An operation executes the instruction f.instr.
type operation func(m *machine, f *frame)

// yields makes an operation of a function that computes the one result.
func yields(compute func(*machine, *frame) value) operation {
	return func(m *machine, f *frame) { f.regs[f.instr.Dst[0]] = compute(m, f) }
}

var operations = map[ir.Op]operation{
	ir.OpConst:   func(_ *machine, f *frame) { f.regs[f.instr.Dst[0]] = f.instr.constant },
	ir.OpZero:    yields(func(*machine, *frame) value { return value{} }),
	ir.OpOpaque:  yields(func(*machine, *frame) value { return value{ref: opaque{"(formatted text)"}} }),
	ir.OpMove:    yields(func(_ *machine, f *frame) value { return f.arg(0) }),
	ir.OpConvert: yields((*machine).convert),
	ir.OpField:   yields((*machine).field),
	ir.OpIndex:   yields((*machine).index),
	ir.OpLen:     yields(func(m *machine, f *frame) value { return intValue(m.length(f, 0)) }),
	ir.OpCap:     yields(func(_ *machine, f *frame) value { return intValue(f.arg(0).slice().cap) }),

	ir.OpAdd:    yields((*machine).add),
	ir.OpSub:    yields((*machine).sub),
	ir.OpMul:    yields((*machine).mul),
	ir.OpDiv:    yields((*machine).div),
	ir.OpRem:    yields((*machine).rem),
	ir.OpNeg:    yields((*machine).neg),
	ir.OpAnd:    yields(func(_ *machine, f *frame) value { return f.wrap(f.arg(0).bits & f.arg(1).bits) }),
	ir.OpOr:     yields(func(_ *machine, f *frame) value { return f.wrap(f.arg(0).bits | f.arg(1).bits) }),
	ir.OpXor:    yields(func(_ *machine, f *frame) value { return f.wrap(f.arg(0).bits ^ f.arg(1).bits) }),
	ir.OpNot:    yields((*machine).not),
	ir.OpShl:    yields((*machine).shift),
	ir.OpShr:    yields((*machine).shift),
	ir.OpLess:   yields((*machine).order),
	ir.OpAtMost: yields((*machine).order),
	ir.OpIsNil:  yields(func(_ *machine, f *frame) value { return boolValue(f.arg(0).ref == nil) }),
	ir.OpEqual:  yields(func(m *machine, f *frame) value { return boolValue(m.equal(f.argType(0), f.arg(0), f.arg(1), 0)) }),
	ir.OpSame:   yields(func(m *machine, f *frame) value { return boolValue(m.same(f.argType(0), f.arg(0), f.arg(1), 0)) }),

	ir.OpAlloc:     yields(func(m *machine, f *frame) value { return value{ref: m.newObject(f.resultType().elem.width)} }),
	ir.OpGlobal:    yields((*machine).global),
	ir.OpLoad:      yields((*machine).loadThrough),
	ir.OpStore:     (*machine).storeThrough,
	ir.OpFieldAddr: yields((*machine).fieldAddr),
	ir.OpIndexAddr: yields((*machine).indexAddr),
	ir.OpMake:      yields((*machine).makeSlice),
	ir.OpMakeRoomy: yields((*machine).makeRoomy),
	ir.OpCopy:      yields((*machine).copySlice),
	ir.OpClear:     (*machine).clearSlice,
	ir.OpToString:  yields(func(m *machine, f *frame) value { return m.join("", string(m.bytes(f.arg(0).slice()))) }),
	ir.OpToArray:   yields((*machine).toArray),
	ir.OpSlice:     yields((*machine).reslice),
	ir.OpAppend:    yields((*machine).appendSlice),

	ir.OpBox:       yields(func(_ *machine, f *frame) value { return value{ref: &boxed{f.argType(0), f.arg(0)}} }),
	ir.OpUnbox:     (*machine).unbox,
	ir.OpClosure:   yields((*machine).makeClosure),
	ir.OpCall:      func(m *machine, f *frame) { m.callFrom(f, &closure{fn: f.instr.callee}, f.values(f.instr.Args)) },
	ir.OpApply:     (*machine).apply,
	ir.OpInvoke:    (*machine).invoke,
	ir.OpDefer:     func(m *machine, f *frame) { m.deferCall(f, f.values(f.instr.Args)) },
	ir.OpDeferList: yields(func(_ *machine, f *frame) value { return value{ref: f} }),
	ir.OpDeferOn:   (*machine).deferOn,
	ir.OpRunDefers: (*machine).runDefers,
	ir.OpRecover:   yields((*machine).recoverPanic),
	ir.OpPrint:     (*machine).print,

	ir.OpJump:        func(m *machine, f *frame) { m.follow(f, 0) },
	ir.OpIf:          func(m *machine, f *frame) { m.follow(f, 1-f.arg(0).bits) },
	ir.OpReturn:      func(_ *machine, f *frame) { f.results, f.next = f.values(f.instr.Args), nil },
	ir.OpPanic:       (*machine).raise,
	ir.OpFatal:       func(m *machine, f *frame) { m.fatal("fatal: %s", f.instr.Text) },
	ir.OpUnsupported: func(m *machine, f *frame) { m.stop(Unsupported, f.instr.Text) },

	ir.OpDrawBool:    yields((*machine).drawBool),
	ir.OpDrawInt:     yields((*machine).drawInt),
	ir.OpDrawAny:     yields((*machine).drawAny),
	ir.OpDrawBytes:   yields((*machine).drawBytes),
	ir.OpDrawString:  yields((*machine).drawString),
	ir.OpDrawHistory: yields((*machine).drawHistory),
	ir.OpChoose:      yields(func(m *machine, f *frame) value { return intValue(m.choose(f.instr.Text, 0, f.count(0)-1, 0)) }),
	ir.OpExtend:      yields(func(m *machine, f *frame) value { return m.join(m.text(f.arg(0)), string(m.bytes(f.arg(1).slice()))) }),

	ir.OpAssume:      (*machine).assume,
	ir.OpAssert:      (*machine).assert,
	ir.OpAssertEqual: (*machine).assertEqual,
	ir.OpUnreachable: func(m *machine, f *frame) { m.violate(m.name(f), "") },
	ir.OpCover:       (*machine).cover,
	ir.OpNote:        (*machine).note,
	ir.OpUnwind:      func(*machine, *frame) {},
	ir.OpNoOverflow:  func(m *machine, _ *frame) { m.checkOverflow = true },
}
