package symex

import (
	"cmp"
	"slices"

	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/trie"
)

// A state is what a set of inputs has computed so far. It is immutable, so a copy is
// free. Any two states that are waiting to run belong to disjoint sets of inputs.
type state struct {
	path           *path // nil if no input gets here
	heap           trie.Map[value]
	checksOverflow *term.Term
}

// A path is the conditions that led to a state, as a tree shared between states.
type path struct {
	parent *path
	depth  int
	cond   *term.Term
	guard  *term.Term // cond and all its ancestors' conds
	facts  term.Facts
}

// A flow is a state, with the registers or results that go with it.
type flow struct {
	state
	values []value
}

func (s state) alive() bool { return s.path != nil }

// guard returns the inputs that are running.
func (m *machine) guard() *term.Term { return m.inputsOf(m.state) }

func (m *machine) inputsOf(s state) *term.Term {
	if !s.alive() {
		return term.False
	}
	return m.And(s.path.guard, m.survivors)
}

func (m *machine) extend(p *path, cond *term.Term) *path {
	if cond == term.True {
		return p
	}
	guard := m.And(p.guard, cond)
	if guard == term.False {
		return nil
	}
	return &path{p, p.depth + 1, cond, guard, m.Learn(p.facts, cond)}
}

// decide returns True or False if the running paths plainly settle cond, and otherwise cond.
func (m *machine) decide(cond *term.Term) *term.Term {
	if cond.Op == term.Const || !m.alive() {
		return cond
	}
	return m.Decide(m.path.facts, cond)
}

// settle drops the alternatives of v that belong to paths which have left again, as
// after "x, ok := f(); if !ok { return }".
func (m *machine) settle(v value) value {
	s, ok := v.(scalar)
	for ok && s.Op == term.Ite {
		switch m.decide(s.Args[0]) {
		case term.True:
			s = scalar{s.Args[1]}
		case term.False:
			s = scalar{s.Args[2]}
		default:
			return s
		}
		v = s
	}
	return v
}

// tighten gives x the interval that it has on the running paths.
func (m *machine) tighten(x *term.Term) *term.Term {
	if x.Op == term.Const || !m.alive() {
		return x
	}
	return m.Within(x, m.Bounds(m.path.facts, x))
}

// split divides the current state into the part where cond holds and the rest.
func (m *machine) split(cond *term.Term) (yes, no state) {
	yes, no = m.state, m.state
	if m.alive() {
		cond = m.decide(cond)
		yes.path, no.path = m.extend(m.path, cond), m.extend(m.path, m.Not(cond))
	}
	return yes, no
}

// finishIf ends the run of the inputs for which cond holds, and returns them.
//
// They are struck from the survivors, not from the path. A path then holds only the
// program's branches, which cancel when they meet, and each check that passed is a
// plain fact for the solver instead of a case in every later condition.
func (m *machine) finishIf(cond *term.Term) *term.Term {
	if cond == term.False {
		return cond
	}
	yes, no := m.split(cond)
	if !yes.alive() {
		return term.False
	}
	if no.alive() {
		no.path = knowing(m.path, no.path.facts)
	}
	m.state = no
	return m.finish(yes)
}

func (m *machine) finish(s state) *term.Term {
	finished := m.inputsOf(s)
	m.survivors = m.And(m.survivors, m.Not(s.path.guard))
	return finished
}

// knowing returns p with more facts, which hold for the survivors on it.
func knowing(p *path, facts term.Facts) *path {
	if facts == p.facts {
		return p
	}
	return &path{p, p.depth + 1, term.True, p.guard, facts}
}

// cases runs each of n cases on the inputs that its condition selects, and merges the
// results. The conditions must be disjoint and leave no running input out.
func (m *machine) cases(n int, cond func(i int) *term.Term, run func(i int) []value) []value {
	if !m.alive() {
		return nil
	}
	if n == 1 {
		return run(0)
	}
	start, panics := m.state, m.panics
	var ends []flow
	for i := range n {
		m.state = start
		if m.state, _ = m.split(cond(i)); m.alive() {
			if results := run(i); m.alive() {
				ends = append(ends, flow{m.state, results})
			}
		}
	}
	return m.resume(ends, start.path, panics)
}

// either is cases for a condition and its negation.
func (m *machine) either(cond *term.Term, yes, no func() []value) []value {
	conds, runs := [2]*term.Term{cond, m.Not(cond)}, [2]func() []value{yes, no}
	return m.cases(2, func(i int) *term.Term { return conds[i] }, func(i int) []value { return runs[i]() })
}

// resume goes on with all the flows that came out of start, and returns their values.
func (m *machine) resume(flows []flow, start *path, panicsAtStart int) []value {
	end := m.join(flows, nil)
	if m.state = end.state; m.alive() && m.panics == panicsAtStart {
		m.path = knowing(start, m.path.facts)
	}
	return end.values
}

// join merges flows into one, keeping the values at the indexes in live, or all if live is nil.
// Those that parted last are merged first, so that conditions cancel as they were added.
func (m *machine) join(flows []flow, live []int) flow {
	if len(flows) == 0 {
		return flow{}
	}
	if len(flows) == 1 {
		return flows[0]
	}
	waiting := map[*path]flow{}
	var byDepth [][]*path
	arrive := func(at *path, f flow) {
		if other, met := waiting[at]; met {
			f = m.joinTwo(at, other, f, live)
		} else {
			byDepth = append(byDepth, make([][]*path, max(0, at.depth+1-len(byDepth)))...)
			byDepth[at.depth] = append(byDepth[at.depth], at)
		}
		waiting[at] = f
	}
	for _, f := range flows {
		arrive(f.path, f)
	}
	for depth := len(byDepth) - 1; ; depth-- {
		for _, at := range byDepth[depth] {
			f := waiting[at]
			if len(waiting) == 1 {
				return f
			}
			delete(waiting, at)
			arrive(at.parent, f)
		}
	}
}

func (m *machine) joinTwo(fork *path, a, b flow, live []int) flow {
	firstA, allA := m.since(fork, a.path)
	firstB, allB := m.since(fork, b.path)
	isA := allA
	if term.Opposite(firstA, firstB) {
		isA = firstA
	} else if b.path.depth < a.path.depth {
		isA = m.Not(allB)
	}
	joined := flow{values: slices.Clone(a.values)}
	// With no input left between them, either state stands for both.
	joined.path = cmp.Or(m.extend(fork, m.Or(allA, allB)), a.path)
	joined.checksOverflow = m.Ite(isA, a.checksOverflow, b.checksOverflow)
	joined.heap = trie.Merge(a.heap, b.heap, func(_ int64, x, y value) value { return m.merge(isA, x, y) })
	for _, i := range live {
		joined.values[i] = m.merge(isA, a.values[i], b.values[i])
	}
	for i := 0; live == nil && i < len(a.values); i++ {
		joined.values[i] = m.merge(isA, a.values[i], b.values[i])
	}
	return joined
}

// since returns the first condition on the way from an ancestor down to p, and all of them.
func (m *machine) since(ancestor, p *path) (first, all *term.Term) {
	first, all = term.True, term.True
	for ; p != ancestor; p = p.parent {
		m.spend()
		if p.cond != term.True {
			first, all = p.cond, m.And(p.cond, all)
		}
	}
	return first, all
}

// passedThrough returns which of the running inputs were once on the path p.
func (m *machine) passedThrough(p *path) *term.Term {
	ancestor, other := p, m.path
	for ancestor != other {
		if ancestor.depth > other.depth {
			ancestor = ancestor.parent
		} else {
			other = other.parent
		}
	}
	_, all := m.since(ancestor, p)
	return all
}
