package audit

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cut"
	"github.com/checkrelay/checkrelay/internal/htmlreport"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/mutant"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// verdicts checks that each conclusion in the report follows from what is recorded below it.
func (a *auditor) verdicts(context.Context) ([]string, error) {
	r := a.report
	if len(r.Harnesses) == 0 && r.Shard.Count == 0 {
		a.problem("the report has no harness")
	}
	for _, h := range r.Harnesses {
		status := map[string]verdict.Status{}
		for _, o := range a.rows[h.HarnessID] {
			status[o.Name] = o.Status
		}
		for _, implicit := range []string{ir.NoTrap, ir.Coverage} {
			if status[implicit] == "" {
				a.problem("%s has no row for %s", h.Harness, implicit)
			}
		}
		for _, o := range a.rows[h.HarnessID] {
			if lack := obligationLacks(o, status[ir.Coverage] == verdict.Proved); lack != "" {
				a.problem("%s of %s is %s without %s", o.Name, o.Harness, o.Status, lack)
			}
		}
	}
	for _, m := range r.Mutants {
		if lack := a.mutantLacks(m); lack != "" {
			a.problem("mutant %s is %s without %s", m.Name, m.Status, lack)
		}
		if err := a.checkDiff(m); err != nil {
			a.problem("mutant %s: %v", m.Name, err)
		}
	}
	for _, c := range r.ClaimDetails {
		a.cuts(c)
	}
	a.conclusions()
	a.index()
	return []string{fmt.Sprintf("verdicts: those on the obligations (%d), mutants (%d) and claims (%d) follow from the recorded answers",
		len(r.Obligations), len(r.Mutants), len(r.ClaimDetails))}, nil
}

func answered(e bundle.Evidence, obligation, note string, role verdict.Role, answer verdict.Answer) bool {
	return slices.ContainsFunc(e.Queries, func(q bundle.Query) bool {
		return q.Obligation == obligation && q.Note == note && q.Role == role && q.Answer == answer
	})
}

// obligationLacks returns the first thing that o's status needs and o does not have.
func obligationLacks(o bundle.Obligation, covered bool) string {
	has := func(role verdict.Role, answer verdict.Answer) bool {
		return answered(o.Evidence, o.Name, "", role, answer)
	}
	is := func(statuses ...verdict.Status) bool { return slices.Contains(statuses, o.Status) }
	switch {
	case is(verdict.Proved, verdict.Refuted) && o.Kind != verdict.Assertion:
		return "being an assertion"
	case is(verdict.Covered) && o.Kind != verdict.Cover:
		return "being a cover"
	case is(verdict.Proved, verdict.Covered) && !covered:
		return "a proof of coverage"
	case is(verdict.Proved) && (!has(verdict.Violation, verdict.Unsat) || has(verdict.Violation, verdict.Sat) || o.Witness != ""):
		return "an unsat query for its violation, and nothing to the contrary"
	case is(verdict.Proved, verdict.Covered) && !has(verdict.Reach, verdict.Sat):
		return "a sat query for reaching it"
	case is(verdict.Refuted) && !has(verdict.Violation, verdict.Sat):
		return "a sat query for its violation"
	case is(verdict.Refuted, verdict.Covered) && o.Witness == "":
		return "a witness"
	case is(verdict.Vacuous) && !has(verdict.Reach, verdict.Unsat):
		return "an unsat query for reaching it"
	}
	return ""
}

func (a *auditor) mutantLacks(m bundle.Mutant) string {
	proved := func(o bundle.Obligation) bool { return o.Name == m.Obligation && o.Status == verdict.Proved }
	generated := a.report.Selection.Mutation != nil
	switch {
	case m.Status != bundle.Killed:
		return ""
	case !slices.ContainsFunc(a.rows[m.HarnessID], proved):
		return "a proof of " + m.Obligation + " on the original"
	case m.Witness == "" || m.IR == "" || m.Source == "":
		return "a witness, its IR and its source"
	case !generated && !answered(m.Evidence, m.Obligation, m.Note, verdict.Violation, verdict.Sat):
		return "a sat query for violating " + m.Obligation
	}
	return ""
}

func (a *auditor) checkDiff(m bundle.Mutant) error {
	if m.Source == "" && m.Diff == "" || !a.ownVersion() {
		return nil
	}
	source := a.report.Sources[m.Changes]
	var texts [3][]byte
	for i, name := range []string{source.File, m.Source, m.Diff} {
		var err error
		if texts[i], err = a.folder.ReadFile(name); err != nil {
			return err
		}
	}
	if !bytes.Equal(texts[2], mutant.Diff(source.Path, texts[0], texts[1])) {
		return fmt.Errorf("%s does not lead from %s to %s", m.Diff, source.File, m.Source)
	}
	return nil
}

// cuts checks that a claim with no breach has no cut whose own file shows one.
func (a *auditor) cuts(c bundle.Claim) {
	if c.Cuts == nil || len(c.Breaches) > 0 {
		return
	}
	for name, file := range c.CutFiles {
		found, err := bundle.ReadJSON[cut.Cut](a.folder, file)
		switch {
		case err != nil:
			a.problem("claim %s: %v", c.Name, err)
		case found.Name != name || found.Function != c.Cuts.Functions[name]:
			a.problem("claim %s: %s is not about the cut %s", c.Name, file, name)
		case !found.LoopFree || found.MaxIOCalls > 1:
			a.problem("claim %s records no breach, but %s shows a loop or a second I/O call", c.Name, file)
		}
	}
}

func (a *auditor) conclusions() {
	recorded, derived := a.report, *a.report
	derived.ClaimDetails = slices.Clone(recorded.ClaimDetails)
	derived.Conclude()
	if derived.Status != recorded.Status {
		a.problem("the report's status is %s, but its rows make it %s", recorded.Status, derived.Status)
	}
	for i, c := range derived.ClaimDetails {
		if was := recorded.ClaimDetails[i].Standing; was != c.Standing {
			a.problem("claim %s is recorded as %q, but the rows make it %q: %q", c.Name, was, c.Standing, c.Reasons)
		}
	}
	for name, truth := range recorded.Claims {
		if want, declared := derived.Claims[name]; !declared {
			a.problem("claim %s has no declaration", name)
		} else if truth != want {
			a.problem("claim %s is recorded as %t, but the rows make it %t", name, truth, want)
		}
	}
	for name := range derived.Claims {
		if _, listed := recorded.Claims[name]; !listed {
			a.problem("claim %s is declared, but has no value", name)
		}
	}
}

// index checks that the page which people read says what the report says.
func (a *auditor) index() {
	if !a.ownVersion() {
		a.skipped("presentation: %s, the diffs, the input ranges and the traces' wording are from another version, %s", bundle.IndexFile, a.report.Tools.Checker)
		return
	}
	if len(a.findings.Problems) > 0 {
		return
	}
	saved, _ := a.folder.ReadFile(bundle.IndexFile)
	if page, err := htmlreport.Render(a.report, a.folder); err != nil || !bytes.Equal(page, saved) {
		a.problem("%s is not the page that this report gives", bundle.IndexFile)
	}
}
