package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/mutate"
	"github.com/checkrelay/checkrelay/internal/verify"
)

// Mutation holds the options that are particular to [Mutate].
type Mutation struct {
	Scope    mutate.Scope
	MinScore float64 // in percent
	Evidence bool    // keep each kill's IR and witness, which only a written bundle needs
}

// A candidate is a generated mutant that may not compile.
type candidate struct {
	mutate.Change
	name    string
	file    checkout.Source
	targets []*target // those that reach its function, the likeliest killer first
}

// Mutate proves the selected harnesses, and then scores them against generated
// mutants of the functions that they reach. If a harness does not pass, the
// result has no mutants.
func Mutate(ctx context.Context, c *checkout.Checkout, opts Options, mutation Mutation) (*Result, error) {
	r, err := start(c, opts)
	if err != nil {
		return nil, err
	}
	selection := &bundle.Mutation{MinScore: mutation.MinScore}
	r.report.Selection.Mutation = selection
	if err := r.plan(); err != nil {
		return nil, err
	}
	if err := r.runAll(ctx, r.harnessJobs(r.targets)); err != nil {
		return nil, err
	}
	r.collect(r.targets)
	if r.report.Conclude(); r.report.Status != bundle.Passed {
		return r.finish(), nil
	}

	candidates, err := r.generate(mutation.Scope, selection)
	if err != nil {
		return nil, err
	}
	known := r.knownWitnesses()
	rows := make([]bundle.Mutant, len(candidates))
	var jobs []job
	for i, candidate := range candidates {
		if r.Shard.Has(i) {
			jobs = append(jobs, job{candidate.name, func(ctx context.Context) (err error) {
				if rows[i], err = r.score(ctx, candidate, known, mutation.Evidence); err != nil && !checkout.DoesNotCompile(err) {
					return fmt.Errorf("mutant %s: %w", candidate.name, err)
				}
				return nil
			}})
		}
	}
	if err := r.runAll(ctx, jobs); err != nil {
		return nil, err
	}
	r.report.Mutants = slices.DeleteFunc(rows, func(m bundle.Mutant) bool { return m.Status == "" })
	if len(r.report.Mutants) == 0 && r.Shard.Count == 0 {
		return nil, errors.New("there is nothing to mutate: the harnesses reach no such code in the files that are in scope")
	}
	return r.finish(), nil
}

// generate returns the changes to the reached functions in scope, and lists their files in the selection.
func (r *run) generate(scope mutate.Scope, selection *bundle.Mutation) ([]candidate, error) {
	reached := map[*target]bundle.Lines{}
	for _, t := range r.targets {
		var err error
		if reached[t], err = bundle.ReadJSON[bundle.Lines](r.files, t.proof.Harness.Lines); err != nil {
			return nil, err
		}
	}
	var candidates []candidate
	for _, name := range slices.Sorted(maps.Keys(r.report.Sources)) {
		file, _ := r.checkout.Source(name)
		if file.Path == "" || !scope.Includes(file.Path, file.Text) {
			continue
		}
		changes, err := mutate.Changes(file.Path, file.Text)
		if err != nil {
			return nil, err
		}
		selection.Files = append(selection.Files, file.Path)
		for _, change := range changes {
			if targets := r.reaching(change, name, reached); len(targets) > 0 {
				label := fmt.Sprintf("%s:%d:%d:%s", file.Path, change.Line, change.Column, change.Kind)
				candidates = append(candidates, candidate{change, label, file, targets})
			}
		}
	}
	return candidates, nil
}

// reaching returns the harnesses that reach a change's function: first those
// that reach its very line, and among equals the quickest.
func (r *run) reaching(change mutate.Change, file string, reached map[*target]bundle.Lines) []*target {
	var onLine, nearby []*target
	for _, t := range slices.SortedStableFunc(slices.Values(r.targets), quickest) {
		lines := reached[t][file]
		if slices.Contains(lines, change.Line) {
			onLine = append(onLine, t)
		} else if slices.ContainsFunc(lines, change.Function.Contains) {
			nearby = append(nearby, t)
		}
	}
	return append(onLine, nearby...)
}

func quickest(a, b *target) int { return cmp.Compare(a.proof.Harness.Seconds, b.proof.Harness.Seconds) }

// score tries to kill a candidate with each harness that reaches it.
func (r *run) score(ctx context.Context, c candidate, known *witnessPool, keepEvidence bool) (bundle.Mutant, error) {
	started := time.Now()
	text := c.Apply(c.file.Text)
	changed, err := r.checkout.With(c.file, text)
	if err != nil {
		return bundle.Mutant{}, err
	}
	row := bundle.Mutant{Name: c.name, Mistake: c.Mistake, Status: bundle.Survived, Reason: "no input violates any obligation"}
	finish := func() bundle.Mutant {
		r.addChange(&row, c.file, text)
		row.Seconds = bundle.SecondsSince(started)
		return row
	}
	kill := func(v victim, a attempt) bundle.Mutant {
		known.promote(v.original, a.Files[a.Evidence.Witness])
		a.store(&row)
		row.HarnessID = v.original.HarnessID
		if keepEvidence {
			r.keep(&row, a, v.lowered)
		} else {
			row.Evidence, row.Control = bundle.Evidence{}, ""
		}
		return finish()
	}

	// Most mutants fall to an input that is already known, which takes no solver.
	var victims []victim
	for _, t := range c.targets {
		lowered, err := changed.Lower(t.Harness)
		if err != nil {
			return bundle.Mutant{}, err
		}
		if original, _ := t.lowered(); bytes.Equal(original.IR, lowered.IR) {
			continue
		}
		v := newVictim(row, t, lowered)
		a, err := known.try(ctx, v)
		if err != nil {
			return bundle.Mutant{}, err
		}
		if r.kills(v, a) {
			return kill(v, a), nil
		}
		victims = append(victims, v)
	}
	for _, v := range victims {
		a, err := r.attack(ctx, v, r.mutantEffort(v.original))
		switch {
		case err != nil:
			return bundle.Mutant{}, err
		case r.kills(v, a):
			return kill(v, a), nil
		case a.Status != bundle.Survived && row.Status == bundle.Survived:
			row.Status, row.Reason = bundle.Undecided, v.original.name()+": "+cmp.Or(a.Reason, a.Obligation+" is not proved on the original")
		}
	}
	return finish(), nil
}

func (r *run) kills(v victim, a attempt) bool {
	return a.Status == bundle.Killed && r.report.Proved(v.original.HarnessID, a.Obligation)
}

// mutantEffort scales the budget to the proof of the original, so that a mutant
// which loops for ever does not take the whole of it.
func (r *run) mutantEffort(t *target) verify.Options {
	opts := r.Options.Options
	proof := time.Duration(t.proof.Harness.Seconds * float64(time.Second))
	opts.Budget = min(opts.Budget, opts.Timeout+4*proof)
	return opts
}
