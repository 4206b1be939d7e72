// Package termtest draws random terms together with the value that each must have.
package termtest

import (
	"fmt"
	"math/big"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/term"
)

// A Sample is some terms, a value for each input, and what plain arithmetic makes of them.
type Sample struct {
	Graph *term.Graph
	Model *term.Model
	Vars  []Valued
	Ints  []Valued
	Bools []Valued
}

// A Valued is a term and its value; a boolean's is 0 or 1.
type Valued struct {
	Term  *term.Term
	Value *big.Int
}

// Draw returns a sample whose inputs have at most the given number of bits.
func Draw(t *rapid.T, bits int) *Sample {
	s := &Sample{Graph: new(term.Graph), Model: &term.Model{Vars: map[string]*big.Int{}}}
	number := rapid.Int64Range(-1<<(bits-1), 1<<(bits-1)-1)
	for i := range 3 {
		a, b, value := number.Draw(t, "end"), number.Draw(t, "end"), number.Draw(t, "value")
		name := fmt.Sprint("x", i)
		s.Model.Vars[name] = big.NewInt(value)
		s.Vars = append(s.Vars, Valued{s.Graph.Var(name, term.Between(min(a, b, value), max(a, b, value))), big.NewInt(value)})
		s.Ints = append(s.Ints, s.Vars[i], Valued{term.Int(a), big.NewInt(a)})
	}
	s.Bools = []Valued{truth(term.True, true), truth(term.False, false)}
	for range rapid.IntRange(5, 25).Draw(t, "size") {
		s.Bools = append(s.Bools, s.drawBool(t))
		if n := s.drawInt(t, bits); n.Term.Count().BitLen() < 4*bits {
			s.Ints = append(s.Ints, n)
		}
	}
	return s
}

func truth(t *term.Term, v bool) Valued { return Valued{t, term.Bool(v).K} }

// True reports whether a boolean's value is true.
func (v Valued) True() bool { return v.Value.Sign() != 0 }

// recent favours the latest terms, so that they nest.
func recent(t *rapid.T, from []Valued) Valued {
	return from[len(from)-1-rapid.IntRange(0, len(from)-1).Draw(t, "age")]
}

func (s *Sample) drawBool(t *rapid.T) Valued {
	g := s.Graph
	x, y := recent(t, s.Ints), recent(t, s.Ints)
	a, b, c := recent(t, s.Bools), recent(t, s.Bools), recent(t, s.Bools)
	return rapid.SampledFrom([]Valued{
		truth(g.AtMost(x.Term, y.Term), x.Value.Cmp(y.Value) <= 0),
		truth(g.Less(x.Term, y.Term), x.Value.Cmp(y.Value) < 0),
		truth(g.Equal(x.Term, y.Term), x.Value.Cmp(y.Value) == 0),
		truth(g.Equal(x.Term, term.Big(x.Value)), true),
		truth(g.Equal(a.Term, b.Term), a.True() == b.True()),
		truth(g.Not(a.Term), !a.True()),
		truth(g.And(a.Term, b.Term), a.True() && b.True()),
		truth(g.Or(a.Term, b.Term), a.True() || b.True()),
		truth(g.Ite(a.Term, b.Term, c.Term), a.True() && b.True() || !a.True() && c.True()),
	}).Draw(t, "bool")
}

func (s *Sample) drawInt(t *rapid.T, bits int) Valued {
	g, z := s.Graph, func() *big.Int { return new(big.Int) }
	x, y, cond := recent(t, s.Ints), recent(t, s.Ints), recent(t, s.Bools)
	either := func(first bool) *big.Int {
		if first {
			return x.Value
		}
		return y.Value
	}
	into := term.Bits(rapid.IntRange(1, bits).Draw(t, "bits"), rapid.Bool().Draw(t, "signed"))
	wrapped := z().Sub(x.Value, into.Lo)
	count, shift := g.Wrap(y.Term, term.Bits(3, false)), uint(z().Mod(y.Value, big.NewInt(8)).Uint64())
	slack := big.NewInt(rapid.Int64Range(0, 9).Draw(t, "slack"))
	choices := []Valued{
		{g.Add(x.Term, y.Term), z().Add(x.Value, y.Value)},
		{g.Sub(x.Term, y.Term), z().Sub(x.Value, y.Value)},
		{g.Mul(x.Term, y.Term), z().Mul(x.Value, y.Value)},
		{g.BitAnd(x.Term, y.Term), z().And(x.Value, y.Value)},
		{g.BitOr(x.Term, y.Term), z().Or(x.Value, y.Value)},
		{g.BitXor(x.Term, y.Term), z().Xor(x.Value, y.Value)},
		{g.Shl(x.Term, count), z().Lsh(x.Value, shift)},
		{g.Shr(x.Term, count), z().Rsh(x.Value, shift)},
		{g.Wrap(x.Term, into), wrapped.Add(wrapped.Mod(wrapped, into.Count()), into.Lo)},
		{g.Within(x.Term, term.Interval{Lo: z().Sub(x.Value, slack), Hi: z().Add(x.Value, big.NewInt(3))}), x.Value},
		{g.Ite(cond.Term, x.Term, y.Term), either(cond.True())},
		{g.Min(x.Term, y.Term), either(x.Value.Cmp(y.Value) < 0)},
		{g.Max(x.Term, y.Term), either(x.Value.Cmp(y.Value) > 0)},
	}
	if y.Value.Sign() != 0 {
		choices = append(choices,
			Valued{g.Quo(x.Term, y.Term), z().Quo(x.Value, y.Value)},
			Valued{g.Rem(x.Term, y.Term), z().Rem(x.Value, y.Value)})
	}
	return choices[rapid.Uint64().Draw(t, "operation")%uint64(len(choices))]
}
