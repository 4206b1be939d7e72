package corpus

import "github.com/checkrelay/checkrelay/prove"

func (c *counter) peek() int { return c.n }

func pair(a, b int) {}

func ProveOrderThatCannotMatter(p *prove.P) {
	c, other, s := &counter{}, &counter{}, []int{1, 2}
	println(c.n == c.peek(), c.n+other.bump(), s[0]+copy(s[1:], s))
	println(c.bump(), c.n)
	println(c.n > 0 && c.bump() > 0)
	c.n += c.bump()
	m := map[int]int{}
	m[1] += func() int { m[1] = 5; return 1 }()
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
	println(grow() + x)
	println(point{grow(), x}.y)
	println(map[int]int{grow(): x}[0])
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
