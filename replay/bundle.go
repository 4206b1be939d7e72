package replay

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// A Bundle is a folder that "checkrelay check --output" wrote. Nothing in it is
// trusted: no path leads out of it, and each run has a budget. A Bundle is not
// safe for concurrent use.
type Bundle struct {
	folder *bundle.Folder
	recent []loadedProgram // witnesses come in runs that share an IR
}

type loadedProgram struct {
	file    string
	program *Program
}

// OpenBundle opens the bundle in dir. It does not check the files' hashes.
func OpenBundle(dir string) (*Bundle, error) {
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Bundle{folder: folder}, nil
}

// Close releases the bundle's folder.
func (b *Bundle) Close() error { return b.folder.Close() }

// A Recording is one witness of a bundle, and what it is said to show.
type Recording struct {
	Witness    string // its file, from the top of the bundle
	Package    string
	Harness    string
	Obligation string
	Cover      bool   // it meets the obligation, which is a cover, instead of violating it
	Mutant     string // empty if it runs on the original

	ir, trace           string
	note                string
	originalIR, control string // if it must leave the original unharmed
}

// Recordings returns the bundle's witnesses, in the order of its report.
func (b *Bundle) Recordings() []Recording {
	report := b.folder.Report
	code := map[bundle.HarnessID]string{}
	for _, h := range report.Harnesses {
		code[h.HarnessID] = h.IR
	}
	var all []Recording
	for _, o := range report.Obligations {
		if o.Witness != "" {
			all = append(all, Recording{
				Witness: o.Witness, Package: o.Package, Harness: o.Harness, Obligation: o.Name,
				Cover: o.Kind == verdict.Cover, ir: code[o.HarnessID], trace: o.Trace,
			})
		}
	}
	for _, m := range report.Mutants {
		r := Recording{
			Witness: m.Witness, Package: m.Package, Harness: m.Harness, Obligation: m.Obligation,
			Mutant: m.Name, ir: m.IR, trace: m.Trace, note: m.Note, control: m.Control,
		}
		if m.Status == bundle.Killed {
			r.originalIR = code[m.HarnessID]
		}
		if m.Witness != "" {
			all = append(all, r)
		}
	}
	return all
}

// Replay runs one of the bundle's witnesses on its saved IR, and that of a killed
// mutant on the original too. The error is nil only if the runs show just what
// was recorded. If another version wrote the bundle, the wording of the trace
// may differ, but not how the run ends, nor what it violates, covers and notes.
func (b *Bundle) Replay(ctx context.Context, r Recording) (*Outcome, error) {
	data, err := b.folder.ReadFile(r.Witness)
	if err != nil {
		return nil, err
	}
	w, err := witness.Decode(data)
	if err != nil {
		return nil, err
	}
	if w.Package != r.Package || w.Harness != r.Harness || w.Obligation != r.Obligation {
		return nil, fmt.Errorf("it is a witness for %s of %s.%s", w.Obligation, w.Package, w.Harness)
	}
	outcome, err := b.run(ctx, r.ir, data)
	if err != nil {
		return nil, err
	}
	if err := r.shownBy(outcome); err != nil {
		return nil, err
	}
	if err := b.compare(outcome, r.trace); err != nil {
		return nil, err
	}
	if r.originalIR != "" {
		if err := b.checkControl(ctx, r, data); err != nil {
			return nil, fmt.Errorf("on the original: %w", err)
		}
	}
	return outcome, nil
}

func (r Recording) shownBy(o *Outcome) error {
	ending := "the run ends as " + string(o.End)
	if o.Reason != "" {
		ending += ": " + o.Reason
	}
	switch {
	case r.Cover && !slices.Contains(o.Covered, r.Obligation):
		return fmt.Errorf("it does not meet %s (%s)", r.Obligation, ending)
	case !r.Cover && !o.Violates(r.Obligation):
		return fmt.Errorf("it does not violate %s (%s)", r.Obligation, ending)
	case r.note != "" && !slices.Contains(o.Noted, r.note):
		return fmt.Errorf("it does not hit the note %s (%s)", r.note, ending)
	}
	return nil
}

func (b *Bundle) checkControl(ctx context.Context, r Recording, witnessJSON []byte) error {
	outcome, err := b.run(ctx, r.originalIR, witnessJSON)
	switch {
	case err != nil:
		return err
	case outcome.Violates(r.Obligation):
		return fmt.Errorf("it violates %s too", r.Obligation)
	case outcome.End == Unsupported || outcome.End == OverBudget:
		return fmt.Errorf("the run ends as %s: %s", outcome.End, outcome.Reason)
	}
	return b.compare(outcome, r.control)
}

func (b *Bundle) run(ctx context.Context, irFile string, witnessJSON []byte) (*Outcome, error) {
	const kept = 4
	i := slices.IndexFunc(b.recent, func(p loadedProgram) bool { return p.file == irFile })
	if i < 0 {
		data, err := b.folder.ReadFile(irFile)
		if err != nil {
			return nil, err
		}
		program, err := Load(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", irFile, err)
		}
		b.recent = append(b.recent[max(0, len(b.recent)-kept+1):], loadedProgram{irFile, program})
		i = len(b.recent) - 1
	}
	return b.recent[i].program.Run(ctx, witnessJSON)
}

func (b *Bundle) compare(got *Outcome, traceFile string) error {
	recorded, err := bundle.ReadJSON[Outcome](b.folder, traceFile)
	if err != nil {
		return err
	}
	if shown, want := substance(got), substance(&recorded); shown != want {
		return fmt.Errorf("the run shows %s, but %s records %s", shown, traceFile, want)
	}
	if b.folder.Report.Tools.Checker == cli.Version() && !bytes.Equal(bundle.JSON(got), bundle.JSON(recorded)) {
		return fmt.Errorf("the run's details are not those in %s", traceFile)
	}
	return nil
}

// substance returns the part of an outcome that no version of the interpreter may change.
func substance(o *Outcome) string {
	var violated []string
	for _, v := range o.Violated {
		violated = append(violated, v.Name+" at "+v.Where)
	}
	return fmt.Sprintf("{%s, violated %q, covered %q, noted %q}", o.End, violated, o.Covered, o.Noted)
}
