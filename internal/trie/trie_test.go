package trie_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/trie"
)

var keys = rapid.OneOf(rapid.Int64Range(0, 100), rapid.Int64Min(0))

func grown(t *rapid.T, m trie.Map[int], model map[int64]int) (trie.Map[int], map[int64]int) {
	model = maps.Clone(model)
	for range rapid.IntRange(0, 20).Draw(t, "count") {
		key, value := keys.Draw(t, "key"), rapid.IntRange(1, 3).Draw(t, "value")
		m, model[key] = m.Set(key, value), value
	}
	return m, model
}

func agrees(t *rapid.T, m trie.Map[int], model map[int64]int) {
	lo, hi := keys.Draw(t, "lo"), keys.Draw(t, "hi")
	var got, want []int64
	for key := range m.Between(lo, hi) {
		got = append(got, key)
	}
	for _, key := range slices.Sorted(maps.Keys(model)) {
		if m.Get(key) != model[key] {
			t.Fatalf("Get(%d) = %d, want %d", key, m.Get(key), model[key])
		}
		if lo <= key && key <= hi {
			want = append(want, key)
		}
	}
	if !slices.Equal(got, want) || m.Get(lo) != model[lo] || m.Get(-1) != 0 {
		t.Fatalf("from %d to %d: keys %v, want %v", lo, hi, got, want)
	}
}

func TestVersionsAndMergesAgreeWithPlainMaps(t *testing.T) {
	testenv.Property(t, 500, func(t *rapid.T) {
		base, baseModel := grown(t, trie.Map[int]{}, map[int64]int{})
		a, aModel := grown(t, base, baseModel)
		b, bModel := grown(t, base, baseModel)
		want := maps.Clone(aModel)
		maps.Copy(want, bModel)
		for key := range want {
			if aModel[key] != bModel[key] {
				want[key] = 10*aModel[key] + bModel[key]
			}
		}
		agrees(t, trie.Merge(a, b, func(_ int64, x, y int) int { return 10*x + y }), want)
		agrees(t, base, baseModel)
		agrees(t, a, aModel)
	})
}
