package differential

import (
	"flag"
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/differential/randprog"
	"github.com/checkrelay/checkrelay/internal/differential/support"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/replay"
)

var (
	programCount = flag.Int("programs", 24, "how many random programs to compare")
	firstSeed    = flag.Int("seed", 0, "the seed of the first random program")
	minimise     = flag.Bool("minimise", false, "remove statements from a program that fails, while it still does")
)

const batchSize = 250

// declined matches the only good reasons to have no verdict on a generated program.
var declined = regexp.MustCompile(`timed out|gave up|the order of evaluation|the capacity that Go chose matters`)

// A finding is what came of one program.
type finding struct {
	faults     []string
	unanswered bool // the checker declined, which is no disagreement, and no agreement either
}

func (f *finding) addf(format string, args ...any) {
	f.faults = append(f.faults, fmt.Sprintf(format, args...))
}

func TestProgramsInterpreted(t *testing.T) { comparePrograms(t, nil) }

func TestProgramsSolved(t *testing.T) { comparePrograms(t, findZ3(t)) }

func comparePrograms(t *testing.T, solver *smt.Solver) {
	for first, end := *firstSeed, *firstSeed+*programCount; first < end; first += batchSize {
		programs := make([]randprog.Program, min(batchSize, end-first))
		for i := range programs {
			programs[i] = randprog.New(uint64(first + i))
		}
		t.Run(fmt.Sprintf("seeds %d to %d", first, first+len(programs)-1), func(t *testing.T) {
			t.Parallel()
			var unanswered []int
			for i, found := range compare(t, solver, programs) {
				if found.faults != nil {
					report(t, solver, first+i, programs[i], found)
				} else if found.unanswered {
					unanswered = append(unanswered, first+i)
				}
			}
			t.Logf("%d programs; the checker gave no answer on %d: %v", len(programs), len(unanswered), unanswered)
			if 10*len(unanswered) > len(programs) {
				t.Error("too many programs were not compared; raise -patience")
			}
		})
	}
}

func report(t *testing.T, solver *smt.Solver, seed int, p randprog.Program, found finding) {
	for *minimise && len(p.Reductions()) > 0 {
		smaller := p.Reductions()
		findings := compare(t, solver, smaller)
		i := slices.IndexFunc(findings, func(f finding) bool { return f.faults != nil })
		if i < 0 {
			break
		}
		p, found = smaller[i], findings[i]
	}
	t.Errorf("-seed %d -programs 1\n%s\ncases: %+v\n%s",
		seed, strings.Join(found.faults, "\n"), p.Cases, must(format.Source([]byte(p.Source("P"))))(t))
}

// compare holds compiled Go against the interpreter and, if there is one, the solver.
func compare(t *testing.T, solver *smt.Solver, programs []randprog.Program) []finding {
	b := compile(t, programs)
	expected := b.expected()
	irOf := b.lower(b.harnesses(expected))
	findings := make([]finding, len(programs))
	var chosen []call // by the solver
	var claims []support.Result
	for i, p := range programs {
		irJSON := irOf(harnessName(i))
		interpret := interpreter(t, irJSON, harnessName(i))
		for n, c := range p.Cases {
			outcome := interpret(inputsOf(p, c, expected[i][n]))
			if outcome.End == replay.Unsupported && declined.MatchString(outcome.Reason) {
				findings[i].unanswered = true
			} else if outcome.End != replay.Finished || !p.Open && len(outcome.Noted) == 0 {
				findings[i].addf("the interpreter disagrees on case %d: %s %s", n, outcome.End, outcome.Reason)
			}
		}
		if solver == nil {
			continue
		}
		rows := verify.Harness(t.Context(), irJSON, verify.Options{Solver: solver, Timeout: *patience, Budget: 60 * *patience}).Rows
		if len(rows) < 4 && rows[0].Status != verdict.Unknown {
			findings[i].addf("there are only %d verdicts", len(rows))
		}
		for _, row := range rows {
			switch {
			case row.Status == verdict.Unknown && declined.MatchString(row.Reason):
				findings[i].unanswered = true
			case row.Status != verdict.Proved && row.Status != verdict.Covered:
				findings[i].addf("%s is %s: %s", row.Name, row.Status, row.Reason)
			case row.Name == "free" && !p.Open:
				c, claimed := claimOf(t, row.Witness)
				chosen, claims = append(chosen, call{i, c}), append(claims, claimed)
			}
		}
	}
	for n, result := range b.execute(chosen) {
		if result != claims[n] {
			findings[chosen[n].Program].addf("for %+v the solver says %v, and the compiler %v", chosen[n].Case, claims[n], result)
		}
	}
	return findings
}
