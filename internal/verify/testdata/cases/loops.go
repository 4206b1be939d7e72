package cases

import "github.com/checkrelay/checkrelay/prove"

func ProveDeepening(p *prove.P) {
	steps := 0
	for x := prove.Any[uint16](p, "x"); x != 0; x &= x - 1 {
		steps++
	}
	p.Assert("at_most_width", steps <= 16)
	p.Cover("all_ones", steps == 16)
}

// want early refuted
func ProveDeepBug(p *prove.P) {
	for i := range p.Int("n", 0, 100) {
		p.Assert("early", i != 90)
	}
}

// want * unknown the loop at
func ProveUnwindTooShort(p *prove.P) {
	p.Unwind(3)
	for i := range p.Int("n", 0, 10) {
		p.Assert("early", i < 8)
	}
}

func ProveUnwindJustEnough(p *prove.P) {
	p.Unwind(3)
	n := prove.Any[uint8](p, "n")
	for i := uint8(0); i*i < n%10; i++ {
		p.Assert("early", i < 3)
	}
}

// want * unknown the loop at
func ProveEndless(p *prove.P) {
	for i := 0; ; i++ {
		p.Assert("counts", i >= 0)
	}
}

// want * unknown the loop at
func ProveEndlessOnOneInput(p *prove.P) {
	for x := p.Int("x", 0, 9); x == 7; {
	}
}

func triangle(n int) int {
	if n == 0 {
		return 0
	}
	return n + triangle(n-1)
}

func ProveRecursion(p *prove.P) {
	n := p.Int("n", 0, 10)
	p.Assert("closed_form", 2*triangle(n) == n*(n+1))
}

func ProveJumpIntoALoop(p *prove.P) {
	skip, i, count := p.Bool("skip"), 0, 0
	if skip {
		goto middle
	}
top:
	count += 10
middle:
	count++
	if i++; i < 3 {
		goto top
	}
	p.Assert("count", skip && count == 23 || !skip && count == 33)
}

func ProveNestedExits(p *prove.P) {
	s, first := p.Bytes("s", 0, 5), -1
search:
	for i := range s {
		for j := range i {
			if s[i] == s[j] {
				first = i
				break search
			}
		}
	}
	p.Assert("after_the_start", first != 0)
	p.Assert("pair", len(s) < 2 || (first == 1) == (s[0] == s[1]))
	p.Cover("last", first == 4)
}
