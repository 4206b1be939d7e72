package symex

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

func (m *machine) obligation(name string, kind verdict.Kind) *Obligation {
	o := m.obligations[name]
	if o == nil {
		o = &Obligation{Name: name, Kind: kind, Pos: m.pos, Violation: term.False, Reach: term.False}
		m.obligations[name], m.summary.Obligations = o, append(m.summary.Obligations, o)
	}
	return o
}

func (m *machine) violate(o *Obligation, cond *term.Term) {
	o.Violation = m.Or(o.Violation, m.And(m.guard(), cond))
}

func (m *machine) reach(o *Obligation, cond *term.Term) {
	o.Reach = m.Or(o.Reach, m.And(m.guard(), cond))
}

func kindOf(op ir.Op) verdict.Kind {
	if op == ir.OpCover {
		return verdict.Cover
	}
	return verdict.Assertion
}

// oblige runs an assert, assert_equal, cover, unreachable or note.
func (m *machine) oblige(o operands, name string) {
	if o.Op == ir.OpNote {
		m.summary.Notes[name] = m.Or(cmp.Or(m.summary.Notes[name], term.False), m.And(m.guard(), o.term(1)))
		return
	}
	m.asserted[o.Pos] = true
	if name == "" || name == ir.NoTrap || name == ir.Coverage || name == ir.NoOverflow {
		m.unsupportedIf(term.True, fmt.Sprintf("the reserved name %q", name))
		return
	}
	obligation := m.obligation(name, kindOf(o.Op))
	switch {
	case obligation.Kind != kindOf(o.Op):
		m.unsupportedIf(term.True, fmt.Sprintf("the name %q for both an assertion and a cover", name))
	case o.Op == ir.OpCover:
		m.reach(obligation, o.term(1))
	case o.Op == ir.OpUnreachable:
		m.violate(obligation, term.True)
		m.ends[obligation] = true
	case o.Op == ir.OpAssert:
		m.violate(obligation, m.Not(o.term(1)))
		m.reach(obligation, term.True)
	default:
		m.violate(obligation, m.differ(o.arg(1), o.arg(2)))
		m.reach(obligation, term.True)
	}
}

// differ returns a formula that can be made true just where two byte sequences differ.
// For long ones it has a free variable for the position, so it must never be negated.
func (m *machine) differ(x, y value) *term.Term {
	sequence := func(v value) (*array, *term.Term) {
		if h, ok := v.(*history); ok {
			return h.bytes, h.len
		}
		return m.contents(v)
	}
	a, length := sequence(x)
	b, otherLength := sequence(y)
	lengthsDiffer := m.Not(m.Equal(length, otherLength))
	if _, count := candidates(length); count <= maxCells {
		return m.Or(lengthsDiffer, m.Not(m.equalBytes(a, b, length, count)))
	}
	var positions term.Interval
	if length.Bounded() {
		positions = term.Interval{Lo: zeroTerm.K, Hi: m.Sub(length, term.Int(1)).Hi}
	}
	at := m.Var(m.symbol("position"), positions)
	inside := m.And(m.AtMost(zeroTerm, at), m.Less(at, length))
	return m.Or(lengthsDiffer, m.And(inside, m.Not(m.Equal(termOf(m.element(a, at)), termOf(m.element(b, at))))))
}

func (m *machine) assume(cond *term.Term) {
	before := m.guard()
	m.require(cond)
	m.summary.Assumptions = append(m.summary.Assumptions, Assumption{m.pos, before, m.guard()})
}

func (m *machine) checkOverflow() {
	m.checksOverflow = term.True
	m.reach(m.obligation(ir.NoOverflow, verdict.Assertion), term.True)
}

func (m *machine) setUnwind(bound *term.Term) {
	n, ok := bound.Int64()
	if !ok || n < 1 {
		m.unsupportedIf(term.True, "a bound for Unwind that is not a positive constant")
		return
	}
	m.unwind = int(n)
}

// addUnreached adds the obligations that are in the program but never ran, so that they
// show as vacuous instead of vanishing.
func (m *machine) addUnreached() {
	for _, f := range m.program.Funcs {
		literals := map[ir.Reg]string{}
		for _, block := range f.Blocks {
			for _, instr := range block.Instrs {
				if instr.Op == ir.OpConst {
					literals[instr.Dst[0]] = instr.Text
				}
			}
		}
		for _, block := range f.Blocks {
			for _, instr := range block.Instrs {
				m.addIfUnreached(instr, literals)
			}
		}
	}
}

func (m *machine) addIfUnreached(instr ir.Instr, literals map[ir.Reg]string) {
	m.pos = instr.Pos
	switch instr.Op {
	case ir.OpNoOverflow:
		m.obligation(ir.NoOverflow, verdict.Assertion)
	case ir.OpAssert, ir.OpAssertEqual, ir.OpCover, ir.OpUnreachable:
		name, err := strconv.Unquote(literals[instr.Args[0]])
		if err != nil && m.asserted[instr.Pos] {
			return
		}
		if err != nil {
			name = "unnamed at " + m.program.Where(instr.Pos)
		}
		if o := m.obligation(name, kindOf(instr.Op)); instr.Op == ir.OpUnreachable && o.Kind == verdict.Assertion {
			m.ends[o] = true
		}
	}
}
