package symex

import (
	"math"

	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/trie"
)

// An array gives a value for every index; its users know the length. What was stored
// at constant indexes is in cells. All other updates form a chain, which is resolved
// at each read, so their size costs nothing.
type array struct {
	cells trie.Map[value]
	rest  *source
}

// A source computes the elements that have no cell.
type source struct {
	compute func(index *term.Term) value
	known   map[indexKey]value
	literal *string // the elements, if they are those of a string constant
}

type indexKey struct {
	symbolic *term.Term
	constant int64
}

// eagerCopy is the most elements that a copy between constant places moves one by one.
const eagerCopy = 256

// fewPlaces is the most places among which a read at a symbolic index chooses directly.
const fewPlaces = 48

func filled(v value) *array {
	return &array{rest: &source{compute: func(*term.Term) value { return v }}}
}

// lazy returns the array of what compute gives. It must not depend on the running paths.
func lazy(compute func(index *term.Term) value) *array {
	return &array{rest: &source{compute: compute, known: map[indexKey]value{}}}
}

func (m *machine) fromSource(s *source, index *term.Term) value {
	m.spend()
	if s.known == nil {
		return s.compute(index)
	}
	key := indexKey{symbolic: index}
	if k, ok := index.Int64(); ok {
		key = indexKey{constant: k}
	}
	if s.known[key] == nil {
		s.known[key] = s.compute(index)
	}
	return s.known[key]
}

// candidates returns the least and the greatest place that index can stand for.
func candidates(index *term.Term) (lo, hi int64) {
	lo, hi = 0, math.MaxInt64-1
	if index.Bounded() && index.Lo.IsInt64() {
		lo = max(lo, index.Lo.Int64())
	}
	if index.Bounded() && index.Hi.IsInt64() {
		hi = min(hi, index.Hi.Int64())
	}
	return lo, hi
}

func (m *machine) element(a *array, index *term.Term) value {
	if k, ok := index.Int64(); ok {
		if cell := a.cells.Get(k); cell != nil {
			return cell
		}
		return m.fromSource(a.rest, index)
	}
	var table runs
	next, hi := candidates(index)
	// Among a few places, choosing last lets all reads share the work of resolving each.
	if index.Bounded() && next <= hi && hi-next < fewPlaces {
		for k := next; k <= hi; k++ {
			table.add(k, m.element(a, term.Int(k)))
		}
		return m.lookUp(table, index)
	}
	for k, cell := range a.cells.Between(next, hi) {
		m.spend()
		if k > next {
			table.add(k-1, m.fromSource(a.rest, index))
		}
		table.add(k, cell)
		next = k + 1
	}
	if next <= hi || len(table) == 0 || !index.Bounded() {
		table.add(hi, m.fromSource(a.rest, index))
	}
	return m.lookUp(table, index)
}

// runs is a table in which each value stands for the indexes up to its last.
type runs []run

type run struct {
	last  int64
	value value
}

func (t *runs) add(last int64, v value) {
	if n := len(*t); n > 0 && (*t)[n-1].value == v {
		(*t)[n-1].last = last
	} else {
		*t = append(*t, run{last, v})
	}
}

func (m *machine) lookUp(table runs, index *term.Term) value {
	if len(table) == 1 {
		return table[0].value
	}
	low, high := table[:len(table)/2], table[len(table)/2:]
	return m.merge(m.AtMost(index, term.Int(low[len(low)-1].last)), m.lookUp(low, index), m.lookUp(high, index))
}

func (m *machine) withElement(a *array, index *term.Term, v value) *array {
	if k, ok := index.Int64(); ok && k >= 0 {
		return &array{a.cells.Set(k, v), a.rest}
	}
	return m.layered(func(i *term.Term) *term.Term { return m.Equal(i, index) }, func(*term.Term) value { return v }, a)
}

// withCopy returns dst with n elements from index to on replaced by those of src from index from on.
func (m *machine) withCopy(dst *array, to *term.Term, src *array, from, n *term.Term) *array {
	if count, ok := n.Int64(); ok && count <= eagerCopy && to.Op == term.Const {
		for k := range count {
			offset := term.Int(k)
			dst = m.withElement(dst, m.Add(to, offset), m.element(src, m.Add(from, offset)))
		}
		return dst
	}
	return m.layered(
		func(i *term.Term) *term.Term { return m.And(m.AtMost(to, i), m.Less(m.Sub(i, to), n)) },
		func(i *term.Term) value { return m.element(src, m.Add(m.Sub(i, to), from)) },
		dst)
}

// layered returns the array that has top's elements where covers holds, and below's elsewhere.
func (m *machine) layered(covers func(i *term.Term) *term.Term, top func(i *term.Term) value, below *array) *array {
	return lazy(func(i *term.Term) value {
		switch cond := covers(i); cond {
		case term.True:
			return top(i)
		case term.False:
			return m.element(below, i)
		default:
			return m.merge(cond, top(i), m.element(below, i))
		}
	})
}

// shifted returns the array that starts at index from of a.
func (m *machine) shifted(a *array, from *term.Term) *array {
	if term.Same(from, zeroTerm) {
		return a
	}
	return lazy(func(i *term.Term) value { return m.element(a, m.Add(from, i)) })
}

func (a *array) mergeWith(m *machine, cond *term.Term, other value) value {
	b := other.(*array)
	if a.rest != b.rest {
		return m.layered(func(*term.Term) *term.Term { return cond }, func(i *term.Term) value { return m.element(a, i) }, b)
	}
	return &array{rest: a.rest, cells: trie.Merge(a.cells, b.cells, func(k int64, _, _ value) value {
		return m.merge(cond, m.element(a, term.Int(k)), m.element(b, term.Int(k)))
	})}
}
