package symex

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// maxCells is the longest input that gets a variable for each byte. That keeps short
// texts in pure logic; a longer one is a function from index to byte.
const maxCells = 64

// named runs an instruction under each name that its first argument can be.
func (m *machine) named(o operands, run func(name string) []value) []value {
	return each(m, m.readable(o.arg(0).(*text)), func(s span) []value {
		name, ok := m.constant(s)
		if !ok {
			m.unsupportedIf(term.True, "a name that depends on an input")
			return nil
		}
		return run(name)
	})
}

// symbol returns a name that no other variable has.
func (m *machine) symbol(name string) string {
	m.symbols++
	return fmt.Sprintf("%s@%d", name, m.symbols)
}

func (m *machine) record(d Draw) {
	d.Pos, d.When = m.pos, m.guard()
	m.summary.Draws = append(m.summary.Draws, d)
}

func (m *machine) noteSize(size *term.Term, isHistory bool) {
	if size.Op != term.Const {
		m.summary.Sizes = append(m.summary.Sizes, Size{m.guard(), size, isHistory})
	}
}

// require keeps only the inputs for which cond holds.
func (m *machine) require(cond *term.Term) { m.finishIf(m.Not(cond)) }

func (m *machine) draw(o operands, name string) value {
	switch o.Op {
	case ir.OpDrawBool:
		b := m.BoolVar(m.symbol(name))
		m.record(Draw{Kind: BoolDraw, Name: name, Value: b})
		return scalar{b}
	case ir.OpDrawInt:
		return scalar{m.drawInt(IntDraw, name, o.term(1), o.term(2))}
	case ir.OpDrawAny:
		values := m.ranges[o.resultType()]
		return scalar{m.drawInt(IntDraw, name, term.Big(values.Lo), term.Big(values.Hi))}
	case ir.OpDrawHistory:
		return m.drawHistory(name)
	}
	bytes, length := m.drawBytes(name, o.term(1), o.term(2))
	if o.Op == ir.OpDrawString {
		return only(span{bytes, zeroTerm, length})
	}
	return only(window{ref: m.allocate(bytes), len: length, cap: length})
}

func (m *machine) drawInt(kind DrawKind, name string, lo, hi *term.Term) *term.Term {
	m.fatalIf(m.Less(hi, lo))
	if term.Same(lo, hi) {
		m.record(Draw{Kind: kind, Name: name, Value: lo, Lo: lo, Hi: hi})
		return lo
	}
	n := m.Var(m.symbol(name), term.Interval{Lo: m.tighten(lo).Lo, Hi: m.tighten(hi).Hi})
	m.record(Draw{Kind: kind, Name: name, Value: n, Lo: lo, Hi: hi})
	m.require(m.AtMost(lo, n))
	m.require(m.AtMost(n, hi))
	return n
}

func (m *machine) drawBytes(name string, minLength, maxLength *term.Term) (*array, *term.Term) {
	m.fatalIf(m.Less(minLength, zeroTerm))
	length := m.drawInt(BytesDraw, name, minLength, maxLength)
	d := &m.summary.Draws[len(m.summary.Draws)-1]
	m.noteSize(length, false)
	symbol, longest := m.symbol(name), m.tighten(length)
	if _, count := candidates(longest); count <= maxCells {
		bytes := filled(zeroByte)
		for k := range count {
			cell := m.Var(fmt.Sprintf("%s[%d]", symbol, k), term.Bits(8, false))
			bytes, d.Cells = m.withElement(bytes, term.Int(k), scalar{cell}), append(d.Cells, cell)
		}
		return bytes, length
	}
	d.Array = symbol
	return lazy(func(i *term.Term) value { return scalar{m.Select(symbol, longest.Hi, i)} }), length
}

func (m *machine) drawHistory(name string) value {
	length, symbol := m.Var(m.symbol(name), term.Interval{}), m.symbol(name)
	m.record(Draw{Kind: HistoryDraw, Name: name, Value: length, Lo: zeroTerm, Array: symbol})
	m.noteSize(length, true)
	m.require(m.AtMost(zeroTerm, length))
	return &history{lazy(func(i *term.Term) value { return scalar{m.Select(symbol, nil, i)} }), length}
}
