package cases

import "github.com/checkrelay/checkrelay/prove"

func textOf(b []byte) string { return string(b) }

func ProveReadsThatNoCallChanges(p *prove.P) {
	b, i := p.Bytes("b", 2, 4), p.Int("i", 0, 1)
	p.Assert("before", string(b[i:]) == textOf(b[i:]))
	p.Assert("after", textOf(b[i:]) == string(b[i:]))
	p.Assert("element", textOf(b)[i] == b[i])
}

// want * unknown the order of evaluation
func ProveReadThatOneInputChanges(p *prove.P) {
	total, n := 0, p.Int("n", 0, 1000)
	add := func() int {
		if n == 777 {
			total++
		}
		return 0
	}
	p.Assert("small", add()+total <= 1)
}

// want no_trap refuted
func ProveLateIndexOutOfRange(p *prove.P) {
	b := p.Bytes("b", 2, 2)
	i := p.Int("i", 0, 2)
	_ = len(textOf(b)) + int(b[i])
}
