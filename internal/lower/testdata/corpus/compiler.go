package corpus

import (
	"errors"
	"fmt"
	"io"

	"github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/base"
	_ "github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/eager"
	_ "github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/plain"
	_ "github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/second"
	"github.com/checkrelay/checkrelay/prove"
)

func ProveOrderOfPackages(p *prove.P) { println(base.Ordered) }

func ProveOrderOfPackagesLeftToLinker(p *prove.P) {
	println(base.Contested) // unsupported: up to the linker
}

type adder interface{ plus(int) int }

func bound[T adder](x T) func(int) int { return x.plus }

func ProveBoundThroughTypeParameter(p *prove.P) {
	println(bound(counter{n: 1})(1), bound[adder](&counter{n: 2})(1))
}

func deferred[T adder](x T) { defer x.plus(1) }

func ProveDeferredThroughTypeParameter(p *prove.P) {
	deferred(counter{})
	println("done")
}

func ProveUnhashableAfterNaN(p *prove.P) {
	zero := float64(identity(0))
	m := map[any]int{zero / zero: 1}
	m[[2]any{zero / zero, func() {}}] = 1 // unsupported: NaN
}

type panicsWithItself struct{}

func (x panicsWithItself) String() string { panic(x) }

func ProveFormattingPanicsTwice(p *prove.P) {
	_ = fmt.Sprint(panicsWithItself{}) // unsupported: may have a side effect
}

type panicsWithText struct{}

func (panicsWithText) String() string { panic("text") }

func ProveFormattingPanicsOnce(p *prove.P) {
	_ = fmt.Sprint(panicsWithText{})
	println("recovered")
}

func ProveRepeatedKeyInLiteral(p *prove.P) {
	one := identity(1)
	_ = map[int]bool{one: true, 1: true}
	_ = map[int]int{one: 1, 1: 2} // unsupported: one key two values
}

func ProveRepeatedKeyWithOneValue(p *prove.P) {
	one := identity(1)
	m := map[int]string{one: "a", 1: "a", one + 1: "b"}
	m[1] = "c"
	println(len(m), m[1], len(map[int]struct{}{one: {}, 1: {}}))
}

func ProveSecondTargetPanics(p *prove.P) {
	var none *struct{ cells [2]int }
	x := 0
	defer func() {
		println(recover() != nil, x) // unsupported: order of evaluation
	}()
	x, none.cells[1] = 1, 2
}

func ProveSecondTargetPanicsInTurn(p *prove.P) {
	var none *counter
	x := 0
	defer func() { println(recover() != nil, x) }()
	x, none.n = 1, 2
}

func ProveShiftOfEntryPanics(p *prove.P) {
	m, count := map[int]int{}, identity(-1)
	defer func() {
		println(recover() != nil, len(m)) // unsupported: order of evaluation
	}()
	m[1] <<= count
}

func ProveTargetsOfRangeOverFunction(p *prove.P) {
	i, s, pairs := 0, []int{0, 0}, func(yield func(int, int) bool) { yield(1, 7) }
	for i, s[i] = range pairs { // unsupported: second target
	}
}

func ProveAsAssignableStruct(p *prove.P) {
	type named struct{ error }
	var unnamed struct{ error }
	var other named
	println(errors.As(named{io.EOF}, &unnamed), errors.As(struct{ error }{io.EOF}, &other), errors.As(io.EOF, &other))
	println(unnamed.Error(), other.Error())
}
