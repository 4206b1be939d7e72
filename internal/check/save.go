package check

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/mutant"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// SaveCounterexamples writes the witness of each refuted obligation where
// prove.Check finds it, and returns the paths from the module's root. It keeps
// the witnesses that are there, as the tests of bugs that were fixed before.
func (r *Result) SaveCounterexamples(c *checkout.Checkout) ([]string, error) {
	var saved []string
	for _, o := range r.Report.Obligations {
		if o.Status != verdict.Refuted {
			continue
		}
		data, err := r.Files.ReadFile(o.Witness)
		if err != nil {
			return saved, err
		}
		folder := path.Join(r.Report.Harness(o.HarnessID).Folder, "testdata", "prove", o.Harness)
		name := freeName(c, path.Join(folder, bundle.FoldedSegment(o.Name)), data)
		if err := writeFile(c.Absolute(name), data); err != nil {
			return saved, err
		}
		saved = append(saved, name)
	}
	return saved, nil
}

// freeName returns the first of stem.json, stem-2.json and so on that holds no other witness than data.
func freeName(c *checkout.Checkout, stem string, data []byte) string {
	for n, name := 2, stem+".json"; ; n, name = n+1, fmt.Sprintf("%s-%d.json", stem, n) {
		old, err := os.ReadFile(c.Absolute(name))
		if err != nil {
			return name
		}
		if w, err := witness.Decode(old); err == nil && slices.Equal(witness.Encode(w), data) {
			return name
		}
	}
}

// UpdateWitnesses writes the witness of each killed mutant beside its definition,
// unless the one that is there still kills it. It returns the paths that it wrote.
func (r *Result) UpdateWitnesses(ctx context.Context, c *checkout.Checkout) ([]string, error) {
	var written []string
	for _, m := range r.Report.Mutants {
		name := mutant.WitnessPath(m.Name)
		if m.Status != bundle.Killed {
			continue
		}
		if old, err := os.ReadFile(c.Absolute(name)); err == nil && r.stillKills(ctx, m, old) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return written, err
		}
		data, err := r.Files.ReadFile(m.Witness)
		if err != nil {
			return written, err
		}
		if err := writeFile(c.Absolute(name), data); err != nil {
			return written, err
		}
		written = append(written, name)
	}
	return written, nil
}

func (r *Result) stillKills(ctx context.Context, m bundle.Mutant, data []byte) bool {
	w, err := witness.Decode(data)
	if err != nil || w.Package != m.Package || w.Harness != m.Harness || w.Obligation != m.Obligation {
		return false
	}
	outcome, err := runWitness(ctx, func() (*replay.Program, error) {
		code, err := r.Files.ReadFile(m.IR)
		if err != nil {
			return nil, err
		}
		return replay.Load(code)
	}, data)
	return err == nil && outcome.End != replay.Diverged && outcome.Violates(m.Obligation) &&
		(m.Note == "" || slices.Contains(outcome.Noted, m.Note))
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
