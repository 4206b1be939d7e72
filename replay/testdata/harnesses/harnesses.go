// Package harnesses is what the interpreter's tests run. They name its lines by the
// comments at their ends.
package harnesses

import (
	"errors"
	"fmt"

	"github.com/checkrelay/checkrelay/prove"
)

func ProveInputs(p *prove.P) {
	println(p.Bool("b"), p.Int("n", 1, 3), prove.Any[int8](p, "n"), p.String("s", 1, 2), len(p.Bytes("data", 0, 40)))
	p.AssertSame("same", p.History("h").Append([]byte{1}), prove.History{}.Append([]byte{7, 1}))
}

func ProveMarks(p *prove.P) {
	for i := range 3 {
		p.Assert("small", i < 1) // small
		p.Cover("met", i > 0)
		p.Cover("unmet", i > 5)
		p.Note("noted", true)
	}
	p.Unreachable("end")
	defer p.Unreachable("deferred")
	p.Assume(false) // assume
}

func ProveEmptyRange(p *prove.P) {
	defer func() { _ = recover() }()
	p.Int("n", 1, 0)
}

func at(s []int, i int) int { return s[i] } // index

func ProveIndex(p *prove.P) {
	at([]int{1, 2}, p.Int("n", 0, 9)) // call
}

func ProvePanic(p *prove.P) {
	defer func() { panic(recover()) }()
	panic(errors.New("out of cheese"))
}

func ProveOverflow(p *prove.P) {
	n := prove.Any[int8](p, "n")
	println(n + n)
	p.NoOverflow()
	println(n * 2)
}

func ProveCapacity(p *prove.P) {
	s := append([]int64(nil), 1, 2, 3, 4, 5)
	println(cap(s), cap(append(s[:5:5], 6)))
}

func ProveOpaque(p *prove.P) {
	text := "<" + fmt.Sprint(p.Int("n", 0, 9))
	println(len(text))
}

func ProveHuge(p *prove.P) {
	buf := make([]byte, 1<<40)
	const middle = 1<<39 - 700
	for i := range 2000 {
		buf[middle+i] = byte(i % 251)
	}
	want := make([]byte, 2000)
	copy(want, buf[middle:])
	copy(buf[middle+300:middle+2300], buf[middle:])
	p.AssertEqual("up", buf[middle+300:][:2000], want)
	copy(buf[middle-1:][:2000], buf[middle+300:])
	p.AssertEqual("down", buf[middle-1:][:2000], want)
	clear(buf[middle:][:1000])
	println(buf[middle+999], buf[middle+1000], buf[len(buf)-1])
}

func ProveLongWay(p *prove.P) {
	sum := 0
	for i := range 5000 {
		sum += i
		sum ^= 1
	}
	p.Assert("goal", sum == 0) // goal
	println(sum)
}

func ProveEndless(p *prove.P) {
	for huge := make([]byte, 1<<40); ; {
		clear(huge)
	}
}

func ProveGreedy(p *prove.P) {
	println(string(make([]byte, 1<<40)))
}

func ProveBottomless(p *prove.P) { ProveBottomless(p) }
