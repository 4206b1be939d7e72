// Package check runs the prover over a checkout's harnesses and mutants, and
// gathers the results as a bundle.
package check

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cache"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// Options say what to check, and how hard to try.
type Options struct {
	verify.Options
	Run   *regexp.Regexp // selects harnesses by name
	Shard bundle.Shard   // its Plan is ignored
	Cache *cache.Cache   // may be nil

	// Progress, if set, is told how many pieces of work are done and which are running.
	Progress func(done, total int, running []string)
}

// A Result is a bundle in memory.
type Result struct {
	Report *bundle.Report
	Files  *bundle.Draft
}

// A run is the state that the workers of one Run or Mutate share.
type run struct {
	Options
	checkout *checkout.Checkout
	targets  []*target // the selected harnesses, in all shards
	files    *bundle.Draft

	mu     sync.Mutex // guards report.Sources
	report *bundle.Report
}

// Run proves the selected harnesses and kills the mutants that aim at them. An
// error means that there is no result: a verdict, however bad, is not an error.
func Run(ctx context.Context, c *checkout.Checkout, opts Options) (*Result, error) {
	r, err := start(c, opts)
	if err != nil {
		return nil, err
	}
	if r.report.ClaimDetails, err = c.Claims(r.files); err != nil {
		return nil, err
	}
	mutants, err := c.Mutants()
	if err != nil {
		return nil, err
	}
	if err := r.plan(bundle.JSON(mutants), bundle.JSON(r.report.ClaimDetails)); err != nil {
		return nil, err
	}

	// A mutant goes with its harness, since a kill needs the proof on the original.
	var mine []*target
	for i, t := range r.targets {
		if r.Shard.Has(i) {
			mine = append(mine, t)
		} else {
			r.report.Skipped.Harnesses = append(r.report.Skipped.Harnesses, t.HarnessID)
		}
	}
	jobs := append(r.harnessJobs(mine), r.mutantJobs(mutants, mine)...)
	if err := r.runAll(ctx, jobs); err != nil {
		return nil, err
	}
	r.collect(mine)
	for i := range r.report.Mutants {
		requireProof(r.report, &r.report.Mutants[i])
	}
	return r.finish(), nil
}

func start(c *checkout.Checkout, opts Options) (*run, error) {
	r := &run{Options: opts, checkout: c, files: new(bundle.Draft)}
	r.report = &bundle.Report{
		Format: bundle.Format,
		Notice: bundle.Notice,
		Setup: bundle.Setup{
			Tools: bundle.Tools{
				Checker: cli.Version(), Go: c.GoVersion, IR: ir.Version,
				Solver: opts.Solver.Name, SolverVersion: opts.Solver.Version,
			},
			Target: c.Target,
			Limits: bundle.Limits{
				QuerySeconds: opts.Timeout.Seconds(), HarnessSeconds: opts.Budget.Seconds(),
				SearchHistory: witness.SearchHistory, ReplayHistory: witness.ReplayHistory,
			},
			Selection: bundle.Selection{Folders: c.Folders(), Run: opts.Run.String()},
		},
		Harnesses:   []bundle.Harness{},
		Obligations: []bundle.Obligation{},
		Mutants:     []bundle.Mutant{},
		Sources:     map[string]bundle.Source{},
	}
	for _, h := range c.Harnesses {
		if opts.Run.MatchString(h.Harness) {
			r.targets = append(r.targets, r.newTarget(h))
		} else {
			r.report.Skipped.Harnesses = append(r.report.Skipped.Harnesses, h.HarnessID)
		}
	}
	if len(r.targets) == 0 {
		return nil, NoHarness(c, opts.Run)
	}
	return r, nil
}

// NoHarness returns the error for a selection that holds no harness.
func NoHarness(c *checkout.Checkout, run *regexp.Regexp) error {
	if len(c.Harnesses) > 0 {
		return fmt.Errorf("no harness matches %q: \"checkrelay list\" shows the %d that there are", run, len(c.Harnesses))
	}
	return fmt.Errorf("no harness in these packages of %s: a harness is a top-level func ProveXxx(p *prove.P)", c.Target.Module)
}

// plan stamps a shard with a digest of all that the whole run depends on.
func (r *run) plan(inputs ...[]byte) error {
	if r.Shard.Count == 0 {
		return nil
	}
	for _, t := range r.targets {
		lowered, err := t.lowered()
		if err != nil {
			return err
		}
		inputs = append(inputs, lowered.IR)
		for _, name := range lowered.Files {
			source, _ := r.checkout.Source(name)
			inputs = append(inputs, source.Text)
		}
	}
	r.report.Shard = r.Shard
	r.report.Shard.Plan = cache.NewKey(inputs...).String()
	return nil
}

func (r *run) finish() *Result {
	r.report.Conclude()
	return &Result{r.report, r.files}
}

// addSource copies a file into the bundle. The suffix keeps Go's tools from
// taking a bundle inside the module for more of its packages.
func (r *run) addSource(source checkout.Source) {
	file := r.files.Add(path.Join("sources", bundle.Path(source.Name))+".txt", source.Text)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Sources[source.Name] = bundle.Source{Path: source.Path, File: file}
}

// A job is one piece of work, which writes its result to a place of its own.
type job struct {
	name string
	do   func(context.Context) error
}

func (r *run) runAll(ctx context.Context, jobs []job) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	meter := meter{total: len(jobs), tell: r.Progress}
	for _, j := range jobs {
		group.Go(func() error {
			if groupCtx.Err() != nil {
				return nil
			}
			meter.begin(j.name)
			defer meter.end(j.name)
			return j.do(groupCtx)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
