package bundle

import (
	"slices"
	"testing"

	"github.com/checkrelay/checkrelay/internal/verdict"
)

var testHarness = HarnessID{"example.com/m", "ProveA"}

// passingReport has the rows coverage, named and other, in that order.
func passingReport() *Report {
	r := &Report{
		Format:    Format,
		Harnesses: []Harness{{HarnessID: testHarness, IR: "a/ir.json"}},
		Mutants:   []Mutant{{Name: "m", Status: Killed}},
		ClaimDetails: []Claim{{Package: testHarness.Package, Declaration: Declaration{
			Name: "c", Obligations: map[string][]string{"ProveA": {"named"}}, Mutants: []string{"m"}, FalseFlags: []string{"flag"},
		}}},
	}
	for _, name := range []string{"coverage", "named", "other"} {
		r.Obligations = append(r.Obligations, Obligation{HarnessID: testHarness, Name: name, Kind: verdict.Assertion, Status: verdict.Proved})
	}
	r.Conclude()
	return r
}

func TestConclude(t *testing.T) {
	dropNamed := func(r *Report) { r.Obligations = slices.Delete(r.Obligations, 1, 2) }
	dropHarness := func(r *Report) { r.Harnesses, r.Obligations = nil, nil }
	for name, c := range map[string]struct {
		change   func(*Report)
		standing Standing
		status   Status
	}{
		"all is well":          {func(*Report) {}, Holds, Passed},
		"named row refuted":    {func(r *Report) { r.Obligations[1].Status = verdict.Refuted }, Unproved, Failed},
		"other row vacuous":    {func(r *Report) { r.Obligations[2].Status = verdict.Vacuous }, Unproved, Failed},
		"other row unknown":    {func(r *Report) { r.Obligations[2].Status = verdict.Unknown }, Unproved, Incomplete},
		"assertion deleted":    {dropNamed, Stale, Failed},
		"assertion unexplored": {func(r *Report) { dropNamed(r); r.Obligations[0].Status = verdict.Unknown }, Unproved, Incomplete},
		"harness deleted":      {dropHarness, Stale, Failed},
		"harness filtered":     {func(r *Report) { dropHarness(r); r.Skipped.Harnesses = []HarnessID{testHarness} }, Filtered, Passed},
		"mutant deleted":       {func(r *Report) { r.Mutants = nil }, Stale, Failed},
		"mutant filtered":      {func(r *Report) { r.Mutants, r.Skipped.Mutants = nil, []string{"m"} }, Filtered, Passed},
		"mutant survived":      {func(r *Report) { r.Mutants[0].Status = Survived }, Unproved, Failed},
		"mutant invalid":       {func(r *Report) { r.Mutants[0].Status = Invalid }, Unproved, Failed},
		"mutant unknown":       {func(r *Report) { r.Mutants[0].Status = Undecided }, Unproved, Incomplete},
		"cut breached":         {func(r *Report) { r.ClaimDetails[0].Breaches = []string{"a loop"} }, Breached, Incomplete},
		"cut dangling":         {func(r *Report) { r.ClaimDetails[0].Dangling = "no such function" }, Stale, Failed},
		"cut not examined":     {func(r *Report) { r.ClaimDetails[0].Cuts = &Cuts{Functions: map[string]string{"a": "a.F"}} }, Breached, Incomplete},
		"claim names nothing":  {func(r *Report) { r.ClaimDetails[0].Obligations = nil }, Stale, Failed},
	} {
		r := passingReport()
		c.change(r)
		r.Conclude()
		flag, listed := r.Claims["flag"]
		if got := r.ClaimDetails[0].Standing; got != c.standing || r.Status != c.status || r.Claims["c"] != (got == Holds) || flag || !listed {
			t.Errorf("%s: %s, %s, %v; want %s, %s", name, got, r.Status, r.Claims, c.standing, c.status)
		}
	}
}

func TestUnknownMutantsCountAgainstTheScore(t *testing.T) {
	r := &Report{Mutants: []Mutant{{Status: Killed}, {Status: Killed}, {Status: Killed}, {Status: Undecided}}}
	for minimum, want := range map[float64]Status{75: Passed, 76: Incomplete} {
		r.Selection.Mutation = &Mutation{MinScore: minimum}
		if r.Conclude(); r.Status != want {
			t.Errorf("with a minimum of %v: %s, want %s", minimum, r.Status, want)
		}
	}
}
