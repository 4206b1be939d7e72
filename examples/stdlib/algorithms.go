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

// ProveOnesCount shows that bits.OnesCount64 agrees, for every uint64, with a loop that
// adds up the 64 bits. The loop adds neighbours: Z3 times out on one running total.
func ProveOnesCount(p *prove.P) {
	x := prove.Any[uint64](p, "x")
	var counts [64]int
	for i := range counts {
		counts[i] = int(x >> i & 1)
	}
	for n := len(counts) / 2; n > 0; n /= 2 {
		for i := range n {
			counts[i] = counts[2*i] + counts[2*i+1]
		}
	}
	p.Assert("counts_ones", bits.OnesCount64(x) == counts[0])
}
