package check

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/mutant"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/replay"
)

// mutantJobs gives the report a row for each mutant that falls to this run, and
// returns the jobs that fill them in.
func (r *run) mutantJobs(mutants []mutant.Mutant, mine []*target) []job {
	var jobs []job
	for _, m := range mutants {
		aim := r.checkout.Aim(m)
		i := slices.IndexFunc(mine, func(t *target) bool { return t.HarnessID == aim })
		if i < 0 && !r.isAimless(m) {
			r.report.Skipped.Mutants = append(r.report.Skipped.Mutants, m.Name)
			continue
		}
		row := bundle.Mutant{
			Name: m.Name, Status: bundle.Invalid,
			HarnessID: aim, Obligation: m.Obligation, Note: m.Note, Mistake: m.Mistake,
		}
		switch n := len(r.report.Mutants); {
		case m.Err != nil:
			row.Reason = m.Err.Error()
		case i < 0:
			row.Reason = fmt.Sprintf("there is no harness %s in %s", m.Harness, m.Package)
		default:
			jobs = append(jobs, job{m.Name, func(ctx context.Context) error {
				if err := r.checkMutant(ctx, m, mine[i], &r.report.Mutants[n]); err != nil {
					return fmt.Errorf("mutant %s: %w", m.Name, err)
				}
				return nil
			}})
		}
		r.report.Mutants = append(r.report.Mutants, row)
	}
	return jobs
}

// isAimless reports whether this run is the one to tell that m names no harness.
// If its very package is gone, no choice of packages would select it, so any will do.
func (r *run) isAimless(m mutant.Mutant) bool {
	if _, exists := r.checkout.Harness(r.checkout.Aim(m)); exists || !r.Shard.Has(0) {
		return false
	}
	if m.Harness != "" && !r.Run.MatchString(m.Harness) {
		return false
	}
	if _, loaded := r.checkout.Packages[m.Package]; loaded || m.Package == "" {
		return true
	}
	entries, _ := os.ReadDir(r.checkout.Absolute(m.Package))
	return !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}

func (r *run) checkMutant(ctx context.Context, m mutant.Mutant, t *target, row *bundle.Mutant) error {
	file, text, err := r.checkout.Apply(m)
	if err != nil {
		row.Reason = err.Error()
		return nil
	}
	r.addChange(row, file, text)
	var lowered checkout.Lowered
	changed, err := r.checkout.With(file, text)
	if err == nil {
		lowered, err = changed.Lower(t.Harness)
	}
	if checkout.DoesNotCompile(err) {
		row.Reason = r.relative(strings.Replace(err.Error(), "\n", " ", 1))
		return nil
	}
	if err != nil {
		return err
	}
	a, err := r.attack(ctx, newVictim(*row, t, lowered), r.Options.Options)
	if err != nil {
		return err
	}
	a.store(row)
	r.keep(row, a, lowered)
	return nil
}

// relative drops the module's root from the paths in a message.
func (r *run) relative(message string) string {
	return strings.ReplaceAll(message, r.checkout.Root+string(os.PathSeparator), "")
}

func mutantFolder(name string) string { return path.Join("mutants", bundle.Segment(name)) }

func (r *run) addChange(row *bundle.Mutant, file checkout.Source, text []byte) {
	r.addSource(file)
	row.Changes = file.Name
	row.Source = r.files.Add(path.Join(mutantFolder(row.Name), bundle.Segment(path.Base(file.Path))+".txt"), text)
	row.Diff = r.files.Add(path.Join(mutantFolder(row.Name), "change.diff"), mutant.Diff(file.Path, file.Text, text))
}

// keep adds to the bundle the evidence on a mutant.
func (r *run) keep(row *bundle.Mutant, a attempt, lowered checkout.Lowered) {
	row.IR = r.files.Add(path.Join(mutantFolder(row.Name), "ir.json"), lowered.IR)
	r.attach(a.Files)
	r.addSources(lowered)
}

// A victim is one harness on one mutant. With no obligation, any will do.
type victim struct {
	name, obligation, note string
	original               *target
	lowered                checkout.Lowered
	program                func() (*replay.Program, error)
}

func newVictim(row bundle.Mutant, original *target, lowered checkout.Lowered) victim {
	load := sync.OnceValues(func() (*replay.Program, error) { return replay.Load(lowered.IR) })
	return victim{row.Name, row.Obligation, row.Note, original, lowered, load}
}

// An attempt is the outcome of trying to kill a victim.
type attempt struct {
	Status      bundle.MutantStatus
	Reason      string
	Obligation  string
	Exploration verdict.Exploration
	Evidence    bundle.Evidence
	Control     string
	Files       attachments
	Seconds     float64
	cached      bool
}

func (a attempt) decided() bool { return a.Status != bundle.Undecided }

func (a attempt) store(row *bundle.Mutant) {
	row.Status, row.Reason, row.Obligation = a.Status, a.Reason, a.Obligation
	row.Exploration, row.Evidence, row.Control = a.Exploration, a.Evidence, a.Control
	row.Seconds, row.Cached = a.Seconds, a.cached
}

// attack asks the solver for a counterexample on a victim.
func (r *run) attack(ctx context.Context, v victim, opts verify.Options) (attempt, error) {
	original, err := v.original.lowered()
	if err != nil {
		return attempt{}, err
	}
	solve := func() (attempt, error) {
		started := time.Now()
		result := verify.Refute(ctx, v.lowered.IR, v.obligation, v.note, opts)
		a, err := v.judge(ctx, result.Rows[0])
		a.Exploration, a.Seconds = result.Exploration, bundle.SecondsSince(started)
		return a, err
	}
	a, cached, err := memo(r, solve, []byte("mutant"), []byte(v.name), []byte(v.obligation), []byte(v.note), original.IR, v.lowered.IR)
	a.cached = cached
	return a, err
}

func (v victim) judge(ctx context.Context, row verify.Row) (attempt, error) {
	a := attempt{Status: bundle.Undecided, Reason: row.Reason, Obligation: v.obligation, Files: attachments{}}
	var err error
	if a.Evidence, err = newRecorder(mutantFolder(v.name), a.Files, v.program).evidence(ctx, row); err != nil {
		return a, err
	}
	switch row.Status {
	case verdict.Proved, verdict.Vacuous:
		a.Status, a.Reason = bundle.Survived, v.survival()
	case verdict.Refuted:
		control, err := runWitness(ctx, v.original.program, a.Files[a.Evidence.Witness])
		if err != nil {
			return a, err
		}
		a.Obligation = row.Witness.Obligation
		a.Control = a.Files.add(path.Join(mutantFolder(v.name), "control.json"), bundle.JSON(control))
		if a.Reason = controlFault(control, a.Obligation); a.Reason == "" {
			a.Status = bundle.Killed
		}
	}
	return a, ctx.Err()
}

func (v victim) survival() string {
	switch {
	case v.obligation == "":
		return "no input violates any obligation"
	case v.note == "":
		return "no input violates " + v.obligation
	}
	return fmt.Sprintf("no input both violates %s and hits the note %s", v.obligation, v.note)
}

// controlFault says why a witness's run on the original does not put the blame on the mutant.
func controlFault(control *replay.Outcome, obligation string) string {
	switch {
	case control.Violates(obligation):
		return "its witness violates " + obligation + " on the original too"
	case control.End == replay.Unsupported || control.End == replay.OverBudget:
		return "its witness could not be run on the original: " + control.Reason
	}
	return ""
}

// requireProof withdraws the verdict on a mutant whose obligation is not proved on the original.
func requireProof(r *bundle.Report, m *bundle.Mutant) {
	if m.Status == bundle.Invalid {
		return
	}
	switch o := r.Obligation(m.HarnessID, m.Obligation); {
	case o == nil && r.Proved(m.HarnessID, ir.Coverage):
		m.Status, m.Reason = bundle.Invalid, fmt.Sprintf("%s has no obligation %s", m.Harness, m.Obligation)
	case o != nil && o.Kind == verdict.Cover:
		m.Status, m.Reason = bundle.Invalid, m.Obligation+" is a cover, which nothing can violate"
	case o == nil || o.Status != verdict.Proved:
		m.Status, m.Reason = bundle.Undecided, m.Obligation+" is not proved on the original"
	}
}
