package smt_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/term/termtest"
	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

var encodings = []verdict.Encoding{verdict.Integers, verdict.BitVectors}

func eachSolver(t *testing.T, test func(t *testing.T, session *smt.Session)) {
	for _, name := range []string{"z3", "cvc5"} {
		t.Run(name, func(t *testing.T) {
			testenv.Tool(t, name)
			solver, err := smt.Find(name)
			if err != nil {
				t.Fatal(err)
			}
			session := solver.NewSession(2 * time.Minute)
			defer session.Close()
			test(t, session)
		})
	}
}

func check(t *testing.T, session *smt.Session, formula *term.Term, encoding verdict.Encoding) (verdict.Answer, *term.Model) {
	t.Helper()
	script, err := smt.Encode(formula, encoding)
	if err != nil {
		t.Fatal(err)
	}
	answer, model, err := session.Check(t.Context(), script)
	if err != nil {
		t.Fatalf("%v, on:\n%s", err, script.Text(answer))
	}
	return answer, model
}

func TestBothEncodingsGiveEveryTermItsValue(t *testing.T) {
	eachSolver(t, func(t *testing.T, session *smt.Session) {
		testenv.Property(t, 40, func(r *rapid.T) {
			s := termtest.Draw(r, rapid.SampledFrom([]int{3, 8, 16}).Draw(r, "bits"))
			g, inputs, right := s.Graph, term.True, term.True
			for _, v := range s.Vars {
				inputs = g.And(inputs, g.Equal(v.Term, term.Big(v.Value)))
			}
			for _, v := range s.Ints {
				right = g.And(right, g.Equal(v.Term, term.Big(v.Value)))
			}
			for _, v := range s.Bools {
				right = g.And(right, g.Equal(v.Term, term.Bool(v.True())))
			}
			for _, encoding := range encodings {
				if answer, _ := check(t, session, g.And(inputs, g.Not(right)), encoding); answer != verdict.Unsat {
					r.Fatalf("as %s, some term can have a wrong value", encoding)
				}
				if answer, model := check(t, session, g.And(inputs, right), encoding); answer != verdict.Sat || !model.Holds(inputs) {
					r.Fatalf("as %s, the right values are %s, with %v", encoding, answer, model)
				}
			}
		})
	})
}

func TestModelsHoldTheBytesThatWereSelected(t *testing.T) {
	eachSolver(t, func(t *testing.T, session *smt.Session) {
		g := new(term.Graph)
		i := g.Var("a name\n) (assert false", term.Between(900, 998))
		at := func(index *term.Term) *term.Term { return g.Select("b", term.Int(1000).K, index) }
		formula := g.And(g.Equal(at(i), term.Int(200)), g.Less(at(i), at(g.Add(i, term.Int(1)))))
		for _, encoding := range encodings {
			if answer, model := check(t, session, formula, encoding); answer != verdict.Sat || !model.Holds(formula) {
				t.Errorf("as %s: %s, with %v", encoding, answer, model)
			}
			if answer, _ := check(t, session, g.And(formula, g.Equal(at(g.Add(i, term.Int(1))), at(i))), encoding); answer != verdict.Unsat {
				t.Errorf("as %s: one index gives two bytes", encoding)
			}
		}
	})
}

func TestUnboundedLengthsAreNeverVectors(t *testing.T) {
	g := new(term.Graph)
	formula := g.Less(term.Big(term.PowerOfTwo(200)), g.Var("length", term.Interval{}))
	if _, err := smt.Encode(formula, verdict.BitVectors); err == nil || slices.Contains(smt.Encodings(formula), verdict.BitVectors) {
		t.Error("a length with no bound was given a width")
	}
	eachSolver(t, func(t *testing.T, session *smt.Session) {
		if answer, _ := check(t, session, formula, verdict.Integers); answer != verdict.Sat {
			t.Errorf("a length above 2^200 is %s", answer)
		}
	})
}
