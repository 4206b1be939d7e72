// Package corpus holds harnesses without inputs. Each must print what compiled Go
// prints, unless a line of it says "// unsupported: text" or "// trapped: text".
package corpus

import (
	"iter"
	"runtime"

	"github.com/checkrelay/checkrelay/prove"
)

func attempt(name string, f func()) {
	defer func() {
		cause := recover()
		_, fromRuntime := cause.(runtime.Error)
		println(name, cause != nil, fromRuntime)
	}()
	f()
}

type point struct{ x, y int }

func ProveMaps(p *prove.P) {
	m := map[point][]int{{1, 2}: {3}}
	m[point{1, 2}] = append(m[point{1, 2}], 4)
	_, ok := m[point{2, 1}]
	println(len(m), len(m[point{1, 2}]), ok, m[point{}] == nil)
	delete(m, point{1, 2})
	m[point{1, 2}] = nil
	println(len(m))
	clear(m)
	println(len(m))

	mixed := map[any]error{1: nil, int8(1): nil, "1": nil, nil: nil}
	mixed[1] = nil
	println(len(mixed), mixed[2] == nil)
	twice := map[string]int{"a": 1}
	twice["a"] = 2
	println(len(twice), twice["a"])

	zero := 0.0
	floats := map[float64]int{zero / zero: 1, zero: 2}
	floats[zero/zero], floats[-zero] = 3, 4
	println(len(floats), floats[0], floats[zero/zero])

	var none map[any]int
	println(len(none), none[1])
	attempt("write to nil", func() { none[1] = 1 })
	attempt("unhashable in nil", func() { _ = none[[]int{}] })
	attempt("unhashable delete", func() { delete(mixed, [1]any{func() {}}) })
	attempt("delete from nil", func() { delete(none, 1) })
}

func ProveDeletingWhileRanging(p *prove.P) {
	m, rounds := map[int]bool{1: true, 2: true, 3: true, 4: true}, 0
	for k := range m {
		delete(m, 5-k)
		rounds++
	}
	println(rounds, len(m))
}

func ProveStrings(p *prove.P) {
	for i, r := range "a\xffé\xed\xa0\x80世\xf4\x90\x80\x80😀\xc0\x80\xe4\xb8" {
		println(i, r)
	}
	for _, n := range []int64{-1, 0x7f, 0x80, 0x7ff, 0x800, 0xd800, 0xffff, 0x10000, 0x10ffff, 0x110000, 1<<32 + 65} {
		println(string(rune(n)), len([]rune(string([]rune{rune(n), 'x'}))))
	}
	words := []string{"", "a", "ab", "b", "\xff"}
	for _, a := range words {
		for _, b := range words {
			println(a < b, a <= b, a > b, a >= b, min(a, b), max(a, b, "aa"))
		}
	}
}

func ProveNumbers(p *prove.P) {
	zero, x := 0.0, float32(0.1)
	nan := zero / zero
	println(1/min(zero, -zero) < 0, 1/max(-zero, zero) > 0, min(1, nan) == 1, max(nan, 1) == 1, float64(x) == 0.1)
	println(min(3, int(x), -2), max(uint8(x), 200), 0xf0&^int(x+48), narrow[int](), int(-x-1.5))
	attempt("huge make", func() { _ = make([]byte, 1<<62) })
	n := 3
	attempt("length past capacity", func() { _ = make([]byte, n, 2) })
}

func ProveRangeThatIsNotEvaluated(p *prove.P) {
	var none *[2]int
	var outer *struct{ inner [2]int }
	for i := range *none {
		println(i)
	}
	var boxed any
	for boxed = range outer.inner {
		println(boxed.(int))
	}
	attempt("with a call", func() {
		for range *func() *[2]int { return none }() {
		}
	})
	attempt("with a value", func() {
		for _, v := range *none {
			println(v)
		}
	})
	switch []int(nil) {
	case nil:
		println("nil")
	}
}

func narrow[T int]() int8 { return int8(T(200)) }

type counter struct{ n int }

func (c counter) show()      { println("show", c.n) }
func (c *counter) bump() int { c.n++; return c.n }
func (c counter) rescue()    { println("rescued", recover() != nil) }

type embedding struct{ *counter }

func ProveDefers(p *prove.P) {
	c, m, s := &counter{}, map[int]int{1: 1}, []int{1, 2}
	show := c.show
	func() {
		defer println("last", c.n)
		defer delete(m, 1)
		defer copy(s, []int{9})
		defer c.show()
		defer p.Assert("deferred", true)
		c.bump()
	}()
	show()
	println(len(m), s[0])
	var rescuer interface{ rescue() } = embedding{c}
	attempt("through wrappers", func() { defer rescuer.rescue(); panic(1) })
	attempt("deferred panic", func() { defer panic(1) })
	rescuer = nil
	attempt("nil interface", func() { defer rescuer.rescue(); println("not reached") })
	rescuer = (*counter)(nil)
	attempt("nil receiver", func() { rescuer.rescue() })
	assert, expression := p.Assert, (*prove.P).Assert
	assert("value", true)
	expression(p, "expression", true)
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func ProveIterators(p *prove.P) {
	println(func() (last int) {
		for i := range upTo(9) {
			defer func() { last += i }()
			if i == 3 {
				return 100
			}
		}
		return 0
	}())
	attempt("ignored break", func() {
		for range func(yield func() bool) { yield(); yield() } {
			break
		}
	})
}

func first[T any]() any  { type local struct{}; return local{} }
func second[T any]() any { type local struct{}; return local{} }

func ProveTypeIdentity(p *prove.P) {
	type alias = uint8
	println(first[int]() == first[int](), first[int]() == first[bool](), first[int]() == second[int](), first[byte]() == first[alias]())
}
