package term_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/term/termtest"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

func TestSimplifyingKeepsValuesAndIntervalsHold(t *testing.T) {
	testenv.Property(t, 2000, func(t *rapid.T) {
		s := termtest.Draw(t, rapid.SampledFrom([]int{3, 8, 64}).Draw(t, "bits"))
		for _, v := range slices.Concat(s.Ints, s.Bools) {
			if got := s.Model.Value(v.Term); got.Cmp(v.Value) != 0 {
				t.Fatalf("operation %d has the value %s, want %s", v.Term.Op, got, v.Value)
			}
			if !v.Term.Contains(term.Big(v.Value).Interval) {
				t.Fatalf("operation %d has the value %s, outside %v", v.Term.Op, v.Value, v.Term.Interval)
			}
		}
	})
}

func TestTrueFactsImplyOnlyWhatIsTrue(t *testing.T) {
	testenv.Property(t, 2000, func(t *rapid.T) {
		s := termtest.Draw(t, rapid.SampledFrom([]int{3, 8}).Draw(t, "bits"))
		g := s.Graph
		var facts term.Facts
		for _, v := range s.Bools {
			if rapid.Bool().Draw(t, "learn") {
				facts = g.Learn(facts, g.Equal(v.Term, term.Bool(v.True())))
			}
		}
		for _, v := range s.Bools {
			if g.Decide(facts, v.Term) == term.Bool(!v.True()) {
				t.Fatalf("the facts say that operation %d is %t", v.Term.Op, !v.True())
			}
		}
		for _, v := range s.Ints {
			if bounds := g.Bounds(facts, v.Term); !bounds.Contains(term.Big(v.Value).Interval) {
				t.Fatalf("the facts put %s in %v", v.Value, bounds)
			}
		}
	})
}

func TestFactsSettleRepeatedBoundsChecks(t *testing.T) {
	g := new(term.Graph)
	i, n := g.Var("i", term.Bits(64, true)), g.Var("n", term.Between(0, 16))
	facts := g.Learn(term.Facts{}, g.Less(g.Add(i, term.Int(1)), n))
	for name, cond := range map[string]*term.Term{"i < n": g.Less(i, n), "i <= 14": g.AtMost(i, term.Int(14))} {
		if g.Decide(facts, cond) != term.True {
			t.Errorf("i+1 < n does not settle %s", name)
		}
	}
	if open := g.AtMost(i, term.Int(13)); g.Decide(facts, open) != open {
		t.Error("i+1 < n settles i <= 13")
	}
}

func TestBranchesThatMeetAgainCancel(t *testing.T) {
	g := new(term.Graph)
	a, b := g.BoolVar("a"), g.BoolVar("b")
	otherwise := g.Or(g.Not(a), g.And(a, g.Not(b)))
	if g.Or(g.And(a, b), otherwise) != term.True {
		t.Error("the two sides of `if a && b` do not add up to true")
	}
}
