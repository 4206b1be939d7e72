package symex

import (
	"math"
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
)

// A value is immutable, and == on two of them tells whether they are the very same.
type value interface {
	// mergeWith returns this value where cond holds, and elsewhere other, which has its type.
	mergeWith(m *machine, cond *term.Term, other value) value
}

// merge returns x where cond holds and y elsewhere. One that is nil does not exist there.
func (m *machine) merge(cond *term.Term, x, y value) value {
	switch {
	case x == y || y == nil:
		return x
	case x == nil || cond == term.False:
		return y
	case cond == term.True:
		return x
	}
	m.spend()
	return x.mergeWith(m, cond, y)
}

// A scalar is a bool or an integer.
type scalar struct{ *term.Term }

func (s scalar) mergeWith(m *machine, cond *term.Term, other value) value {
	return scalar{m.Ite(cond, s.Term, termOf(other))}
}

func termOf(v value) *term.Term { return v.(scalar).Term }

// A record is a struct.
type record struct{ fields []value }

func (r *record) mergeWith(m *machine, cond *term.Term, other value) value {
	return &record{m.mergeEach(cond, r.fields, other.(*record).fields)}
}

func (m *machine) mergeEach(cond *term.Term, xs, ys []value) []value {
	merged := make([]value, len(xs))
	for i, x := range xs {
		merged[i] = m.merge(cond, x, ys[i])
	}
	return merged
}

// A history is a byte sequence whose length may have no bound.
type history struct {
	bytes *array
	len   *term.Term
}

func (h *history) mergeWith(m *machine, cond *term.Term, other value) value {
	o := other.(*history)
	return &history{m.merge(cond, h.bytes, o.bytes).(*array), m.Ite(cond, h.len, o.len)}
}

// A variant is one shape that a value can have. Two of one shape merge into one.
type variant[V any] interface {
	sameShape(other V) bool
	merged(m *machine, cond *term.Term, other V) V
}

// A union is a value whose shape depends on the inputs. On the paths that hold it,
// exactly one of its options applies.
type union[V variant[V]] struct{ options []option[V] }

type option[V any] struct {
	when *term.Term
	is   V
}

// The kinds of value that are unions.
type (
	pointer  = union[ref]
	slice    = union[window]
	text     = union[span]
	iface    = union[boxed]
	funcVal  = union[closure]
	floating = union[number]
)

func only[V variant[V]](v V) *union[V] { return &union[V]{[]option[V]{{term.True, v}}} }

func (u *union[V]) mergeWith(m *machine, cond *term.Term, other value) value {
	others := slices.Clone(other.(*union[V]).options)
	var options []option[V]
	for _, mine := range u.options {
		m.spend()
		theirs := term.False
		if i := slices.IndexFunc(others, func(o option[V]) bool { return mine.is.sameShape(o.is) }); i >= 0 {
			theirs, mine.is = others[i].when, mine.is.merged(m, cond, others[i].is)
			others = slices.Delete(others, i, i+1)
		}
		options = append(options, option[V]{m.Ite(cond, mine.when, theirs), mine.is})
	}
	for _, theirs := range others {
		options = append(options, option[V]{m.And(m.Not(cond), theirs.when), theirs.is})
	}
	if len(options) == 1 {
		return only(options[0].is)
	}
	return &union[V]{options}
}

// possible returns the options, at least one, that the running paths do not plainly rule out.
func possible[V variant[V]](m *machine, u *union[V]) []option[V] {
	if len(u.options) == 1 {
		return u.options
	}
	var left []option[V]
	for _, o := range u.options {
		switch m.decide(o.when) {
		case term.True:
			return []option[V]{{term.True, o.is}}
		case term.False:
		default:
			left = append(left, o)
		}
	}
	if len(left) == 0 {
		return u.options[:1] // no input is running
	}
	if len(left) == 1 {
		left[0].when = term.True
	}
	return left
}

// fold merges what f makes of each option. It skips those of which f makes nil.
func fold[V any](m *machine, options []option[V], f func(V) value) (result value) {
	for _, o := range slices.Backward(options) {
		result = m.merge(o.when, f(o.is), result)
	}
	return result
}

// where returns the inputs for which the option that applies passes the test.
func where[V any](m *machine, options []option[V], test func(V) *term.Term) *term.Term {
	passed, everywhere := term.False, true
	for _, o := range options {
		passes := test(o.is)
		passed, everywhere = m.Or(passed, m.And(o.when, passes)), everywhere && passes == term.True
	}
	if everywhere {
		return term.True
	}
	return passed
}

// each is cases with one case for each option.
func each[V any](m *machine, options []option[V], run func(V) []value) []value {
	return m.cases(len(options),
		func(i int) *term.Term { return options[i].when },
		func(i int) []value { return run(options[i].is) })
}

// A boxed is the contents of an interface; content is nil if the interface is.
type boxed struct {
	dynamic ir.TypeID
	content value
}

func (b boxed) isNil() *term.Term { return term.Bool(b.content == nil) }

func (b boxed) sameShape(o boxed) bool {
	return b.dynamic == o.dynamic && (b.content == nil) == (o.content == nil)
}

func (b boxed) merged(m *machine, cond *term.Term, o boxed) boxed {
	return boxed{b.dynamic, m.merge(cond, b.content, o.content)}
}

// A closure is a function value; fn is nil if the value is.
type closure struct {
	fn       *function
	captures []value
}

func (c closure) sameShape(o closure) bool { return c.fn == o.fn }

func (c closure) merged(m *machine, cond *term.Term, o closure) closure {
	return closure{c.fn, m.mergeEach(cond, c.captures, o.captures)}
}

// A number is a float. Floats are never symbolic, but may be one of several constants.
type number float64

func (n number) sameShape(o number) bool {
	return math.Float64bits(float64(n)) == math.Float64bits(float64(o))
}

func (n number) merged(*machine, *term.Term, number) number { return n }

var (
	zeroTerm = term.Int(0)
	zeroByte = scalar{zeroTerm}
)

func (m *machine) zero(id ir.TypeID) value {
	if m.zeros[id] == nil {
		m.zeros[id] = m.makeZero(&m.program.Types[id])
	}
	return m.zeros[id]
}

func (m *machine) makeZero(t *ir.Type) value {
	switch t.Kind {
	case ir.Bool:
		return scalar{term.False}
	case ir.Int:
		return scalar{zeroTerm}
	case ir.Float:
		return only(number(0))
	case ir.String:
		return m.literal("")
	case ir.Pointer:
		return only(nilRef)
	case ir.Slice:
		return only(window{ref: nilRef, len: zeroTerm, cap: zeroTerm})
	case ir.Array:
		return filled(m.zero(t.Elem))
	case ir.Interface:
		return only(boxed{})
	case ir.Function:
		return only(closure{})
	case ir.History:
		return &history{filled(zeroByte), zeroTerm}
	}
	fields := make([]value, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = m.zero(field.Type)
	}
	return &record{fields}
}
