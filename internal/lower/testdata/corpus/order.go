package corpus

import "github.com/checkrelay/checkrelay/prove"

func (c *counter) peek() int { return c.n }

func pair(a, b int) {}

func ProveOrderThatCannotMatter(p *prove.P) {
	c, other, s := &counter{}, &counter{}, []int{1, 2}
	println(c.n == c.peek(), c.n+other.bump(), s[0]+copy(s[1:], s))
	println(other.bump(), c.n)
	println(c.bump() > 0 && c.n > 0)
	println(c.bump(), identity(0) == 1 || c.n > 0)
	println(c.n > 0 && c.bump() > 0)
	c.n += other.bump()
	m := map[int]int{}
	m[1] += func() int { m[2] = 5; return 1 }()
	println(c.n, m[1], string([]byte{'a'})+string(rune(c.peek()+64)) != "")
	attempt("after the call", func() { s[9] = c.bump() })
	println(identity(c.n) + c.bump())
	before := c.n
	c.bump()
	println(before)
}

func ProveBuiltinsAreOrderedLikeCalls(p *prove.P) {
	s, m, x := []int{1}, map[int]int{}, 1
	grow := func() int { s, m[x], x = append(s[:len(s):len(s)], 0), 0, x+1; return 0 }
	println(len(s) + grow())
	println(len(m) + grow())
	println(min(x, 9), grow())
	println(append(s[:0:0], x)[0], grow())
}

func ProveReadsThatWaitForACall(p *prove.P) {
	c, s := &counter{}, []int{0, 0}
	self := func() *counter { c.n++; return c }
	mark := func() int { s[1]++; return 1 }
	println(self().n)
	println(s[mark()])
	println(string([]byte{byte(64 + c.bump())}), map[int]int{1: c.bump()}[1], (&counter{n: c.bump()}).n)
	println(func() (n int) {
		defer func() { n++ }()
		return c.bump()
	}())
}

func ProveEarlyReadsThatAgree(p *prove.P) {
	c, e, b, i := &counter{}, &embedding{&counter{n: 1}}, []byte("abcd")[:3], uint8(1)
	var boxed any = e
	table := map[any]*[2]int{1: {3, 4}}
	println(c.bump(), e.n, boxed.(*embedding).n, b[4/(i<<i)], string(b[i:4]), [2]byte(b)[i], table[e.n][i], "xy"[i])
}

func ProveLateReadInSum(p *prove.P) {
	x := 1
	inc := func() int { x++; return 0 }
	println(inc() + x) // unsupported: order of evaluation
}

func ProveLateReadInUpdate(p *prove.P) {
	c := &counter{}
	c.n += c.bump() // unsupported: order of evaluation
}

func ProveLateReadInMapUpdate(p *prove.P) {
	m := map[int]int{}
	set := func() int { m[1] = 5; return 1 }
	m[1] += set() // unsupported: order of evaluation
}

func ProveLateReadInReturn(p *prove.P) {
	c := &counter{}
	pair(func() (int, int) {
		return c.bump(), c.n // unsupported: order of evaluation
	}())
}

func ProveLateReadInArgument(p *prove.P) {
	c := &counter{}
	pair(c.bump(), identity(c.n)) // unsupported: order of evaluation
}

func ProveLateReadOfIndex(p *prove.P) {
	s, i := []int{0, 0}, 0
	next := func() int { i++; return 1 }
	s[0], s[i] = 1, next() // unsupported: order of evaluation
}

func ProveLateReadThroughChain(p *prove.P) {
	s := []*embedding{{&counter{}}}
	bump := s[0].bump
	pair(bump(), s[0].n) // unsupported: order of evaluation
}

func ProveLateReadThatWouldPanic(p *prove.P) {
	e := &embedding{}
	fill := func() int { e.counter = &counter{}; return 1 }
	pair(fill(), e.n) // unsupported: order of evaluation
}

func ProveLateReadAfterAnd(p *prove.P) {
	c, yes := &counter{}, identity(1) == 1
	println(yes && c.bump() > 0, c.n) // unsupported: order of evaluation
}

func ProveLateReadBetweenCalls(p *prove.P) {
	x := 1
	flip := func() int { x = -x; return 0 }
	println(flip() + flip() + x) // unsupported: order of evaluation
}

func ProveLatePanic(p *prove.P) {
	c, none := &counter{}, []int{}
	defer func() {
		println(recover() != nil, c.n) // unsupported: order of evaluation
	}()
	pair(c.bump(), none[0])
}

func identity(n int) int { return n }

func ProveOrderInSum(p *prove.P) {
	x := 1
	inc := func() int { x++; return 0 }
	println(x + inc()) // unsupported: order of evaluation
}

func ProveOrderInReturn(p *prove.P) {
	c := &counter{}
	pair(func() (int, int) {
		return c.n, c.bump() // unsupported: order of evaluation
	}())
}

func ProveOrderInTarget(p *prove.P) {
	c, s := &counter{}, []int{0, 0}
	s[c.n] = c.bump() // unsupported: order of evaluation
}

func ProveOrderInLiteral(p *prove.P) {
	c := &counter{}
	_ = point{x: c.n, y: c.bump()} // unsupported: order of evaluation
}

func (c counter) plus(n int) int { return c.n + n }

func ProveOrderOfReceiver(p *prove.P) {
	c := &counter{}
	c.plus(c.bump()) // unsupported: order of evaluation
}

func ProveOrderOfEmbeddedPointer(p *prove.P) {
	e := &embedding{&counter{}}
	swap := func() int { e.counter = &counter{}; return 1 }
	e.n = swap() // unsupported: order of evaluation
}

func ProveOrderOfLookup(p *prove.P) {
	m := map[int]int{}
	set := func() int { m[1] = 5; return 1 }
	pair(m[1], set()) // unsupported: order of evaluation
}

func ProveOrderOfConversion(p *prove.P) {
	b := []byte{'a'}
	change := func() string { b[0] = 'b'; return "" }
	println(string(b) + change()) // unsupported: order of evaluation
}

func ProveOrderBehindAnd(p *prove.P) {
	c, yes := &counter{}, identity(1) == 1
	println(c.n, yes && c.bump() > 0) // unsupported: order of evaluation
}

func ProveOrderOfCopy(p *prove.P) {
	s := []int{1, 2}
	pair(s[0], copy(s, s[1:])) // unsupported: order of evaluation
}

func ProveOrderOfPanic(p *prove.P) {
	c, none := &counter{}, []int{}
	defer func() {
		println(recover() != nil, c.n) // unsupported: order of evaluation
	}()
	pair(none[0], c.bump())
}
