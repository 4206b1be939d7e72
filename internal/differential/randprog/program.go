// Package randprog generates random Go functions that always compile and end.
package randprog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The ranges of a program's last two arguments.
const (
	MinCount = -1
	MaxCount = 4
	MaxText  = 3
)

// A Program is a function from (a A, b B, count int, text string) to a support.Result.
type Program struct {
	A, B  Type
	Cases []Case

	// Open means that the result may depend on a map's order or on the capacity that
	// append chooses. The compiler's result is then only one of the right ones.
	Open bool

	prologue, epilogue string
	body               []statement
}

// A Case is the arguments for one call. A and B are extended to 64 bits.
type Case struct {
	A, B  uint64
	Count int
	Text  []byte
}

// A statement is text with a %s for each of its blocks. Any statement can be removed
// from a program, and the rest still compiles.
type statement struct {
	text   string
	blocks [][]statement
}

// New returns the program for a seed.
func New(seed uint64) Program {
	g := newGenerator(rand.New(rand.NewPCG(seed, 0)))
	p := g.program()
	for range 3 {
		text := strings.Repeat(pick(g, "a", "ab", "é", "\xffb", "世", "b\x00"), MaxText)[:g.IntN(MaxText+1)]
		p.Cases = append(p.Cases, Case{p.A.Sample(g.Rand), p.B.Sample(g.Rand), MinCount + g.IntN(MaxCount-MinCount+1), []byte(text)})
	}
	return p
}

// Source returns the function's declaration, for a file that imports support with a dot.
func (p Program) Source(name string) string {
	return fmt.Sprintf("func %s(a %s, b %s, count int, text string) (out Result) {\n%s%s%sreturn\n}\n",
		name, p.A, p.B, p.prologue, render(p.body), p.epilogue)
}

func render(block []statement) string {
	var out strings.Builder
	for _, s := range block {
		text := s.text
		for _, inner := range s.blocks {
			text = strings.Replace(text, "%s", "\n"+render(inner), 1)
		}
		out.WriteString(text + "\n")
	}
	return out.String()
}

// Reductions returns the programs that lack one of p's statements, outermost first.
func (p Program) Reductions() []Program {
	var smaller []Program
	for _, body := range reductions(p.body) {
		p.body = body
		smaller = append(smaller, p)
	}
	return smaller
}

func reductions(block []statement) [][]statement {
	var all [][]statement
	for i := range block {
		all = append(all, slices.Delete(slices.Clone(block), i, i+1))
	}
	for i, s := range block {
		for j := range s.blocks {
			for _, inner := range reductions(s.blocks[j]) {
				changed := slices.Clone(block)
				changed[i].blocks = slices.Clone(s.blocks)
				changed[i].blocks[j] = inner
				all = append(all, changed)
			}
		}
	}
	return all
}
