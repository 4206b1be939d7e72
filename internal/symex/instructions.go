package symex

import (
	"fmt"
	"math/big"
	"strconv"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// operands is an instruction with the registers that it runs on.
type operands struct {
	*ir.Instr
	frame *frame
	regs  []value
}

func (o operands) arg(i int) value         { return o.regs[o.Args[i]] }
func (o operands) term(i int) *term.Term   { return termOf(o.arg(i)) }
func (o operands) argsFrom(i int) []value  { return gather(o.regs, o.Args[i:]) }
func (o operands) argType(i int) ir.TypeID { return o.frame.Regs[o.Args[i]] }
func (o operands) resultType() ir.TypeID   { return o.frame.Regs[o.Dst[0]] }

// panicCell is what a callee may recover: a wrapper passes its own right on.
func (o operands) panicCell() int64 {
	if o.frame.Wrapper {
		return o.frame.panicCell
	}
	return 0
}

// execute runs any instruction but a const or a terminator.
func (m *machine) execute(o operands) {
	var results []value
	switch o.Op {
	case ir.OpCall:
		results = m.call(m.function(o.Text), o.argsFrom(0), o.panicCell())
	case ir.OpApply:
		results = m.apply(o.arg(0), o.argsFrom(1), o.panicCell())
	case ir.OpInvoke:
		results = m.invoke(o.arg(0), o.Text, o.argsFrom(1), o.panicCell())
	case ir.OpUnbox:
		content, ok := m.unbox(o.arg(0).(*iface), o.resultType())
		if results = []value{content, scalar{ok}}[:len(o.Dst)]; len(results) == 1 {
			m.trapIf(m.Not(ok))
		}
	case ir.OpDrawBool, ir.OpDrawInt, ir.OpDrawAny, ir.OpDrawBytes, ir.OpDrawString, ir.OpDrawHistory:
		results = m.named(o, func(name string) []value { return []value{m.draw(o, name)} })
	case ir.OpAssert, ir.OpAssertEqual, ir.OpCover, ir.OpUnreachable, ir.OpNote:
		m.named(o, func(name string) []value { m.oblige(o, name); return nil })
	default:
		if len(o.Dst) == 1 {
			o.regs[o.Dst[0]] = m.evaluate(o)
			return
		}
		m.perform(o)
	}
	if m.alive() && len(results) != len(o.Dst) {
		panic(fmt.Errorf("%s gives %d results", o.Instr, len(results)))
	}
	for i, result := range results {
		o.regs[o.Dst[i]] = result
	}
}

// perform runs an instruction that has no result.
func (m *machine) perform(o operands) {
	switch o.Op {
	case ir.OpStore:
		m.store(o.arg(0), o.arg(1), m.program.Types[o.argType(1)].Len)
	case ir.OpClear:
		m.clearSlice(o.arg(0).(*slice), m.program.Types[o.argType(0)].Elem)
	case ir.OpDefer:
		m.deferCall(o.frame, o.arg(0), o.argsFrom(1))
	case ir.OpDeferOn:
		each(m, possible(m, o.arg(0).(*pointer)), func(list ref) []value {
			m.deferCall(list.deferList, o.arg(1), o.argsFrom(2))
			return nil
		})
	case ir.OpRunDefers:
		m.runDefers(o.frame)
	case ir.OpPrint:
		m.print(o.argsFrom(0))
	case ir.OpAssume:
		m.assume(o.term(0))
	case ir.OpUnwind:
		m.setUnwind(o.term(0))
	case ir.OpNoOverflow:
		m.checkOverflow()
	default:
		panic(fmt.Errorf("unknown instruction %s", o.Instr))
	}
}

// evaluate runs an instruction that has one result.
func (m *machine) evaluate(o operands) value {
	switch o.Op {
	case ir.OpZero:
		return m.zero(o.resultType())
	case ir.OpOpaque:
		return only(opaque)
	case ir.OpMove:
		return o.arg(0)
	case ir.OpConvert:
		return m.convert(o.arg(0), o.resultType())
	case ir.OpField:
		return o.arg(0).(*record).fields[o.Index]
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShr, ir.OpLess, ir.OpAtMost:
		return m.binary(o)
	case ir.OpNeg:
		if x, ok := o.arg(0).(*floating); ok {
			return mapped(m, x.options, func(n number) number { return -n })
		}
		return scalar{m.integerOp(o.Instr, o.resultType(), zeroTerm, o.term(0))}
	case ir.OpNot:
		if o.term(0).IsBool {
			return scalar{m.Not(o.term(0))}
		}
		return scalar{m.Wrap(m.Sub(term.Int(-1), o.term(0)), m.ranges[o.resultType()])}
	case ir.OpIsNil:
		return scalar{m.isNil(o.arg(0))}
	case ir.OpEqual:
		return scalar{m.equal(o.argType(0), o.arg(0), o.arg(1), term.True)}
	case ir.OpSame:
		return scalar{m.same(o.arg(0), o.arg(1))}
	case ir.OpBox:
		return only(boxed{o.argType(0), o.arg(0)})
	case ir.OpClosure:
		return only(closure{m.function(o.Text), o.argsFrom(0)})
	case ir.OpDeferList:
		return only(ref{offset: zeroTerm, deferList: o.frame})
	case ir.OpRecover:
		return m.recoverPanic(o.frame)
	case ir.OpChoose:
		return scalar{m.drawInt(HiddenDraw, o.Text, zeroTerm, m.Sub(o.term(0), term.Int(1)))}
	case ir.OpExtend:
		h := o.arg(0).(*history)
		added, n := m.contents(o.arg(1))
		return &history{m.withCopy(h.bytes, h.len, added, zeroTerm, n), m.Add(h.len, n)}
	}
	return m.access(o)
}

func (m *machine) binary(o operands) value {
	switch x := o.arg(0).(type) {
	case *text:
		return m.concatenate(x, o.arg(1).(*text))
	case *floating:
		return m.floatOp(o.Op, &m.program.Types[o.argType(0)], x, o.arg(1).(*floating))
	}
	switch o.Op {
	case ir.OpLess:
		return scalar{m.Less(o.term(0), o.term(1))}
	case ir.OpAtMost:
		return scalar{m.AtMost(o.term(0), o.term(1))}
	}
	return scalar{m.integerOp(o.Instr, o.resultType(), o.term(0), o.term(1))}
}

// access runs an instruction on memory, slices, arrays or strings that has one result.
func (m *machine) access(o operands) value {
	types := m.program.Types
	elem := types[o.resultType()].Elem
	switch o.Op {
	case ir.OpAlloc:
		return only(m.allocate(m.zero(elem)))
	case ir.OpGlobal:
		return only(ref{object: int64(o.Index) + 1, offset: zeroTerm})
	case ir.OpLoad:
		return m.load(o.arg(0))
	case ir.OpFieldAddr:
		return mapped(m, m.targets(o.arg(0)), func(r ref) ref { return r.into(step{field: o.Index}) })
	case ir.OpIndexAddr:
		return m.indexAddress(m.windows(o.arg(0), types[types[o.argType(0)].Elem].Len), o.term(1))
	case ir.OpIndex:
		if t, ok := o.arg(0).(*text); ok {
			return m.indexText(t, o.term(1))
		}
		m.checkIndex(o.term(1), term.Int(types[o.argType(0)].Len))
		return m.element(o.arg(0).(*array), o.term(1))
	case ir.OpSlice:
		var bounds []*term.Term
		for _, bound := range o.argsFrom(1) {
			bounds = append(bounds, termOf(bound))
		}
		if t, ok := o.arg(0).(*text); ok {
			return m.sliceText(t, bounds)
		}
		return m.reslice(m.windows(o.arg(0), types[types[o.argType(0)].Elem].Len), bounds)
	case ir.OpLen:
		if t, ok := o.arg(0).(*text); ok {
			return scalar{m.textLength(m.readable(t))}
		}
		return scalar{m.lengthOf(possible(m, o.arg(0).(*slice)))}
	case ir.OpCap:
		windows := possible(m, o.arg(0).(*slice))
		m.needsCapacityIf(where(m, windows, func(w window) *term.Term { return term.Bool(w.open) }))
		return scalar{m.capacityOf(windows)}
	case ir.OpMake:
		return m.makeSlice(elem, o.term(0), o.term(1))
	case ir.OpMakeRoomy:
		length, _ := m.checkMake(elem, o.term(0), o.term(0))
		return m.roomySlice(elem, filled(m.zero(elem)), length, 0)
	case ir.OpAppend:
		return m.appendTo(o.arg(0).(*slice), o.arg(1), elem)
	case ir.OpCopy:
		return scalar{m.copyInto(o.arg(0).(*slice), o.arg(1))}
	case ir.OpToArray:
		return m.toArray(o.arg(0).(*slice), types[elem].Len)
	case ir.OpToString:
		bytes, length := m.contents(o.arg(0))
		return only(span{bytes, zeroTerm, length})
	}
	panic(fmt.Errorf("unknown instruction %s", o.Instr))
}

func (m *machine) constantAt(f *function, block, i int) value {
	if f.constants[block] == nil {
		f.constants[block] = make([]value, len(f.Blocks[block].Instrs))
	}
	if instr := &f.Blocks[block].Instrs[i]; f.constants[block][i] == nil {
		parsed, ok := m.parseConstant(f.Regs[instr.Dst[0]], instr.Text)
		if !ok {
			panic(fmt.Errorf("%s is not a constant of its type", instr))
		}
		f.constants[block][i] = parsed
	}
	return f.constants[block][i]
}

func (m *machine) parseConstant(id ir.TypeID, literal string) (value, bool) {
	switch t := &m.program.Types[id]; t.Kind {
	case ir.Bool:
		return scalar{term.Bool(literal == "true")}, literal == "true" || literal == "false"
	case ir.Float:
		f, err := strconv.ParseFloat(literal, t.Bits)
		return only(number(f)), err == nil
	case ir.String:
		s, err := strconv.Unquote(literal)
		return m.literal(s), err == nil
	}
	n, ok := new(big.Int).SetString(literal, 10)
	if !ok || !m.ranges[id].Contains(term.Big(n).Interval) {
		return nil, false
	}
	if n.IsInt64() {
		return scalar{term.Int(n.Int64())}, true
	}
	return scalar{term.Big(n)}, true
}

// maxOutput is the most printed bytes that are kept.
const maxOutput = 1 << 20

func (m *machine) print(values []value) {
	for _, v := range values {
		printed, ok := m.printed(v)
		if ok && m.guard() == term.True && m.output.Len() < maxOutput {
			m.output.WriteString(printed)
		} else {
			m.summary.OutputComplete = false
		}
	}
}

func (m *machine) printed(v value) (string, bool) {
	if t, ok := v.(*text); ok {
		spans := m.readable(t)
		s, ok := m.constant(spans[0].is)
		return s, ok && len(spans) == 1
	}
	x := termOf(v)
	if x.IsBool {
		return strconv.FormatBool(x == term.True), x.Op == term.Const
	}
	return x.K.String(), x.Op == term.Const
}
