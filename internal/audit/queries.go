package audit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
)

// A subject is one saved IR and the queries that are said to come from it.
type subject struct {
	id          bundle.HarnessID
	ir          string
	exploration verdict.Exploration
	queries     []bundle.Query
	rows        []bundle.Obligation // if set, must be all that the IR gives rise to
	inputs      []verdict.Range
}

// queryCheck counts what became of the queries.
type queryCheck struct {
	*auditor
	same, different, solved atomic.Int64
	asked                   sync.Map // of questions
}

type question struct {
	text   [sha256.Size]byte
	answer verdict.Answer
}

func (a *auditor) subjects() []subject {
	var subjects []subject
	for _, h := range a.report.Harnesses {
		s := subject{id: h.HarnessID, ir: h.IR, exploration: h.Exploration, inputs: h.Inputs}
		for _, o := range a.rows[h.HarnessID] {
			s.queries = append(s.queries, o.Queries...)
			if o.Name == ir.Coverage && o.Passed() {
				s.rows = a.rows[h.HarnessID]
			}
		}
		subjects = append(subjects, s)
	}
	for _, m := range a.report.Mutants {
		if m.IR != "" || len(m.Queries) > 0 {
			subjects = append(subjects, subject{id: m.HarnessID, ir: m.IR, exploration: m.Exploration, queries: m.Queries})
		}
	}
	return subjects
}

// queries derives each query again from the saved IR. It is the derived text that
// the solver sees, so the answers hold for the IR whatever the saved text says.
func (a *auditor) queries(ctx context.Context) ([]string, error) {
	c := &queryCheck{auditor: a}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range a.subjects() {
		group.Go(func() error {
			if err := c.check(ctx, s); err != nil {
				a.problem("%s: %v", s.ir, err)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	if n := c.different.Load(); n > 0 {
		tell := a.skipped
		if a.Solver != nil {
			tell = a.undecided
		}
		tell("IR to query: %d saved queries are not what this version derives; the bundle is from %s", n, a.report.Tools.Checker)
	}
	summary := fmt.Sprintf("IR to query: %d derived again, byte for byte", c.same.Load())
	if a.Solver == nil {
		a.skipped("query to verdict: the solver's answers are taken as recorded; use --solver")
		return []string{summary}, nil
	}
	return []string{summary, fmt.Sprintf("query to verdict: %s %s gives the recorded answer to %d distinct queries",
		a.Solver.Name, a.Solver.Version, c.solved.Load())}, nil
}

func (c *queryCheck) check(ctx context.Context, s subject) error {
	code, err := c.folder.ReadFile(s.ir)
	if err != nil {
		return err
	}
	program, err := ir.Decode(code)
	if err != nil {
		return err
	}
	if program.Package != s.id.Package || program.Harness != s.id.Harness {
		return fmt.Errorf("it is the IR of %s.%s, not of %s", program.Package, program.Harness, s.id)
	}
	if len(s.queries) == 0 {
		return nil
	}

	bounded, cancel := context.WithTimeout(ctx, c.Budget)
	defer cancel()
	derivation, err := verify.Derive(bounded, code, s.exploration)
	if err != nil && (bounded.Err() != nil || !c.ownVersion()) {
		c.undecided("%s: its queries could not be derived again: %v", s.ir, err)
		return nil
	}
	if err != nil {
		return err
	}
	if s.rows != nil {
		c.compareRows(s, derivation.Obligations())
		if c.ownVersion() && !slices.Equal(s.inputs, derivation.Inputs()) {
			c.problem("the report's input ranges for %s are not those of %s", s.id.Harness, s.ir)
		}
	}
	for _, q := range s.queries {
		text, err := derivation.Text(q.Query)
		if err != nil {
			return fmt.Errorf("it does not give %s: %w", q.File, err)
		}
		saved, err := c.folder.ReadFile(q.File)
		switch {
		case err != nil:
			return err
		case string(saved) == text:
			c.same.Add(1)
		case c.ownVersion():
			c.problem("%s is not the %s query of %s that %s gives", q.File, q.Role, q.Obligation, s.ir)
		default:
			c.different.Add(1)
		}
		c.solve(ctx, q, text)
	}
	return nil
}

func (c *queryCheck) compareRows(s subject, kinds map[string]verdict.Kind) {
	for _, o := range s.rows {
		if kinds[o.Name] != o.Kind {
			c.problem("%s has no %s %s", s.ir, o.Kind, o.Name)
		}
	}
	for name, kind := range kinds {
		if !slices.ContainsFunc(s.rows, func(o bundle.Obligation) bool { return o.Name == name }) {
			c.problem("the report leaves out the %s %s of %s", kind, name, s.id.Harness)
		}
	}
}

func (c *queryCheck) solve(ctx context.Context, q bundle.Query, text string) {
	if c.Solver == nil || q.Answer == verdict.NoAnswer {
		return
	}
	if _, again := c.asked.LoadOrStore(question{sha256.Sum256([]byte(text)), q.Answer}, true); again {
		return
	}
	switch answer, err := c.Solver.Solve(ctx, text, c.Timeout); {
	case err != nil:
		c.undecided("%s: %v", q.File, err)
	case answer != q.Answer:
		c.problem("%s is recorded as %s, but %s answers %s", q.File, q.Answer, c.Solver.Name, answer)
	default:
		c.solved.Add(1)
	}
}
