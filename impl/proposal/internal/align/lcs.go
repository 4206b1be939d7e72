package align

import (
	"math/bits"
	"slices"
)

// A pair is an index into each of two sequences.
type pair struct{ a, b int }

// commonSubsequence returns a longest common subsequence, in order.
//
// It is exact, and its cost depends on the lengths alone, since it fills the
// classic table 64 cells at a time: a row is a bit for each element of a, clear
// where the common length grows. Only the first row of each block is kept, and a
// block is filled again when the way back passes through it.
func commonSubsequence(a, b []int) []pair {
	const blockRows = 256
	var prefix []pair
	for n := 0; n < min(len(a), len(b)) && a[n] == b[n]; n++ {
		prefix = append(prefix, pair{n, n})
	}
	skip := len(prefix)
	a, b = a[skip:], b[skip:]

	t := newTable(a)
	var firstRows []row
	current := slices.Repeat(row{^uint64(0)}, t.words)
	for j, symbol := range b {
		if j%blockRows == 0 {
			firstRows = append(firstRows, slices.Clone(current))
		}
		t.advance(current, current, symbol)
	}

	var found []pair
	block := make([]row, min(len(b), blockRows))
	for k := range block {
		block[k] = make(row, t.words)
	}
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; {
		first, above := j-j%blockRows, firstRows[j/blockRows]
		for k := first; k <= j; k++ {
			t.advance(block[k-first], above, b[k])
			above = block[k-first]
		}
		for i >= 0 && j >= first {
			switch {
			case a[i] == b[j]:
				found = append(found, pair{skip + i, skip + j})
				i, j = i-1, j-1
			case block[j-first][i/64]&(1<<(i%64)) != 0: // as long without a[i]
				i--
			default:
				j--
			}
		}
	}
	slices.Reverse(found)
	return append(prefix, found...)
}

type row []uint64

// A table knows where each symbol occurs in a.
type table struct {
	words    int
	places   map[int][]int
	frequent map[int]row // the places as bits, for the at most 64 symbols where that is smaller
	scratch  row
}

func newTable(a []int) *table {
	words := (len(a) + 63) / 64
	t := &table{words: words, places: make(map[int][]int), frequent: make(map[int]row), scratch: make(row, words)}
	for i, symbol := range a {
		t.places[symbol] = append(t.places[symbol], i)
	}
	for symbol, places := range t.places {
		if len(places) > words {
			t.frequent[symbol] = make(row, words).with(places)
		}
	}
	return t
}

func (r row) with(places []int) row {
	for _, i := range places {
		r[i/64] |= 1 << (i % 64)
	}
	return r
}

// advance sets next, which may be above itself, to the row for one more symbol of b.
func (t *table) advance(next, above row, symbol int) {
	matches, ok := t.frequent[symbol]
	if !ok {
		clear(t.scratch)
		matches = t.scratch.with(t.places[symbol])
	}
	var sum, carry uint64
	for w, word := range above {
		sum, carry = bits.Add64(word, word&matches[w], carry)
		next[w] = sum | word&^matches[w]
	}
}
