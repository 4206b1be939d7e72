package cases

import "github.com/checkrelay/checkrelay/prove"

// want moved refuted
// want shared refuted
func ProveCapacityDecidesSharing(p *prove.P) {
	a := append([]int(nil), 1, 2, 3)
	b := append(a, 4)
	b[0] = 9
	p.Assert("moved", a[0] == 1)
	p.Assert("shared", a[0] == 9)
	p.Assert("either", a[0] == 1 || a[0] == 9)
}

// want kept refuted
func ProveTwoAppendsToOnePrefix(p *prove.P) {
	prefix := []byte(p.String("prefix", 0, 3))
	a, b := append(prefix, 'a'), append(prefix, 'b')
	p.Assert("kept", a[len(a)-1] == 'a')
	p.Assert("latest", b[len(b)-1] == 'b')
}

// want old_write_is_private refuted
func ProveWriteThroughAnOlderPointer(p *prove.P) {
	a := append([]int(nil), 1)
	first := &a[0]
	a = append(a, 2)
	*first = 7
	p.Assert("old_write_is_private", a[0] == 1)
}

// want same refuted
func ProveAddressAfterAppend(p *prove.P) {
	a := append([]int(nil), 1)
	b := append(a, 2)
	p.Assert("same", &a[0] == &b[0])
}

// want tight refuted
func ProveCapacityIsObserved(p *prove.P) {
	a := append([]int(nil), 1, 2, 3)
	p.Assert("tight", cap(a) == 3)
	p.Assert("enough", cap(a) >= 3)
}

// want no_trap refuted
func ProveSliceBeyondTheGuarantee(p *prove.P) { _ = append([]int(nil), 1, 2, 3)[:4] }

// want popped_is_kept refuted
func ProvePopThenPushTwo(p *prove.P) {
	a := append([]int(nil), 1, 2)
	_ = append(a[:1], 8, 9)
	p.Assert("popped_is_kept", a[1] == 2)
}

func ProveClippedAppendCopies(p *prove.P) {
	a := append([]int(nil), 1, 2, 3)
	b := append(a[:2:2], 9)
	b[0] = 7
	p.Assert("untouched", a[0] == 1 && a[2] == 3)
}

func ProveAppendToNilOrToALiveSlice(p *prove.P) {
	live := append([]int(nil), 1)
	var s []int
	if p.Bool("share") {
		s = live
	}
	s = append(s, 5)
	p.Assert("both", live[0] == 1 && s[len(s)-1] == 5)
}

func ProveFilter(p *prove.P) {
	var odd []byte
	for _, b := range p.Bytes("all", 0, 12) {
		if b%2 == 1 {
			odd = append(odd, b)
		}
	}
	for _, b := range odd {
		p.Assert("odd", b%2 == 1)
	}
	p.Cover("full", len(odd) == 12)
}

// want distinct refuted
func ProveMergingKeepsAliasing(p *prove.P) {
	x, y := 1, 2
	a, b := &x, &y
	if p.Bool("alias") {
		b = &x
	}
	*b = 5
	p.Assert("distinct", *a == 1)
	p.Assert("exact", (*a == 5) == (a == b) && (y == 2) == (a == b))
}

func ProveAnyNumberOfRecords(p *prove.P) {
	type record struct{ id, size int }
	table := make([]record, p.Int("n", 2, 1<<30))
	i, j := p.Int("i", 0, len(table)-1), p.Int("j", 0, len(table)-1)
	table[i], table[j].size = record{1, 2}, 3
	p.Assert("frame", table[i].id == 1 && (table[i].size == 2) == (i != j))
}

func ProveOverlappingCopy(p *prove.P) {
	b := p.Bytes("b", 1, 4096)
	before, k := string(b), p.Int("k", 0, len(b))
	n := copy(b[k:], b)
	p.AssertEqual("moved", b[k:], []byte(before[:n]))
	p.AssertEqual("kept", b[:k], []byte(before[:k]))
}

func ProveArrayPointerIntoASlice(p *prove.P) {
	s, k := []int{0, 1, 2, 3}, p.Int("k", 0, 2)
	pair := (*[2]int)(s[k:])
	old := *pair
	*pair = [2]int{old[1], old[0]}
	p.Assert("swapped", s[k] == k+1 && s[k+1] == k && s[0]+s[1]+s[2]+s[3] == 6)
}

// want first_is_one refuted
func ProveEveryMapOrder(p *prove.P) {
	var keys []int
	for key := range map[int]bool{1: true, 2: true, 3: true} {
		keys = append(keys, key)
	}
	p.Assert("first_is_one", keys[0] == 1)
	p.Assert("sum", keys[0]+keys[1]+keys[2] == 6)
}

// want * unknown size zero
func ProvePointersToNothing(p *prove.P) { p.Assert("differ", new(struct{}) != new(struct{})) }
