package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/replay"
)

// A target is a selected harness, with what its own job and its mutants' share.
type target struct {
	checkout.Harness
	lowered func() (checkout.Lowered, error)
	program func() (*replay.Program, error)
	proof   proof // set by its job
}

// A proof is the outcome of one harness, good or bad.
type proof struct {
	Harness bundle.Harness
	Rows    []bundle.Obligation
	Files   attachments
}

func (p proof) decided() bool {
	return !slices.ContainsFunc(p.Rows, func(o bundle.Obligation) bool { return o.Status == verdict.Unknown })
}

func (r *run) newTarget(h checkout.Harness) *target {
	t := &target{Harness: h}
	t.lowered = sync.OnceValues(func() (checkout.Lowered, error) { return r.checkout.Lower(h) })
	t.program = sync.OnceValues(func() (*replay.Program, error) {
		lowered, err := t.lowered()
		if err != nil {
			return nil, err
		}
		return replay.Load(lowered.IR)
	})
	return t
}

func (t *target) name() string { return t.HarnessID.Harness }

// folder returns the place of t's files in the bundle.
func (t *target) folder() string {
	if t.Folder == "." {
		return path.Join("harnesses", bundle.Segment(t.name()))
	}
	return path.Join("harnesses", bundle.Path(t.Folder), bundle.Segment(t.name()))
}

func (r *run) harnessJobs(targets []*target) []job {
	var jobs []job
	for _, t := range targets {
		jobs = append(jobs, job{t.name(), func(ctx context.Context) error {
			if err := r.checkHarness(ctx, t); err != nil {
				return fmt.Errorf("%s: %w", t.name(), err)
			}
			return nil
		}})
	}
	return jobs
}

func (r *run) checkHarness(ctx context.Context, t *target) error {
	lowered, err := t.lowered()
	if err != nil {
		return err
	}
	solve := func() (proof, error) { return r.prove(ctx, t, lowered) }
	var cached bool
	if t.proof, cached, err = memo(r, solve, []byte("harness"), []byte(t.Folder), lowered.IR); err != nil {
		return err
	}
	t.proof.Harness.Cached = cached
	t.proof.Harness.IR = r.files.Add(path.Join(t.folder(), "ir.json"), lowered.IR)
	r.attach(t.proof.Files)
	r.addSources(lowered)
	return nil
}

func (r *run) addSources(lowered checkout.Lowered) {
	for _, name := range lowered.Files {
		if source, ok := r.checkout.Source(name); ok {
			r.addSource(source)
		}
	}
}

func (r *run) prove(ctx context.Context, t *target, lowered checkout.Lowered) (proof, error) {
	started := time.Now()
	result := verify.Harness(ctx, lowered.IR, r.Options.Options)
	p := proof{Files: attachments{}}
	record := newRecorder(t.folder(), p.Files, t.program)
	for _, row := range result.Rows {
		evidence, err := record.evidence(ctx, row)
		if err != nil {
			return proof{}, err
		}
		p.Rows = append(p.Rows, bundle.Obligation{
			HarnessID: t.HarnessID, Name: row.Name, Kind: row.Kind,
			Status: row.Status, Reason: row.Reason, Where: row.Where, Evidence: evidence,
		})
	}
	p.Harness = bundle.Harness{
		HarnessID: t.HarnessID, Folder: t.Folder, Inputs: result.Inputs, Exploration: result.Exploration,
		Lines:   p.Files.add(path.Join(t.folder(), "lines.json"), bundle.JSON(byFile(result.Lines, lowered.Files))),
		Seconds: bundle.SecondsSince(started),
	}
	return p, ctx.Err()
}

func byFile(positions []ir.Pos, files []string) bundle.Lines {
	lines := bundle.Lines{}
	for _, pos := range positions {
		if pos.Line > 0 {
			lines[files[pos.File]] = append(lines[files[pos.File]], pos.Line)
		}
	}
	for file := range lines {
		slices.Sort(lines[file])
		lines[file] = slices.Compact(lines[file])
	}
	return lines
}

// collect puts the finished harnesses in the report.
func (r *run) collect(targets []*target) {
	for _, t := range targets {
		r.report.Harnesses = append(r.report.Harnesses, t.proof.Harness)
		r.report.Obligations = append(r.report.Obligations, t.proof.Rows...)
	}
}
