package stdlib

import (
	"math/bits"
	"sort"

	"github.com/checkrelay/checkrelay/prove"
)

// ProveSearch shows that sort.Search finds the first true among up to 63 answers.
// Every predicate that Search allows is false up to some index and true from there
// on, so drawing that index covers them all.
func ProveSearch(p *prove.P) {
	n := p.Int("n", 0, 63)
	first := p.Int("first", 0, n)
	got := sort.Search(n, func(i int) bool {
		p.Assert("asks_in_range", 0 <= i && i < n)
		return i >= first
	})
	p.Assert("finds_first", got == first)
	p.Cover("none", n > 0 && got == n)
}

// ProveOnesCount shows that bits.OnesCount64 agrees with counting bit by bit, for every uint64.
func ProveOnesCount(p *prove.P) {
	x := prove.Any[uint64](p, "x")
	want := 0
	for i := range 64 {
		want += int(x >> i & 1)
	}
	p.Assert("counts_ones", bits.OnesCount64(x) == want)
}
