// Package verify turns the saved IR of one harness into verdicts: it has the symbolic
// executor state the questions, the solver answer them, and the concrete interpreter
// confirm every witness. Whatever goes wrong on the way is an unknown verdict.
package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// Options say which solver to use, and for how long.
type Options struct {
	Solver  *smt.Solver
	Timeout time.Duration // for one query in one encoding
	Budget  time.Duration // for one harness
}

// A Result is the verdicts on one harness.
type Result struct {
	Rows        []Row
	Inputs      []verdict.Range
	Exploration verdict.Exploration
	Lines       []ir.Pos // the source lines that symbolic execution reached
}

// A Row is the verdict on one obligation.
type Row struct {
	Name    string
	Kind    verdict.Kind
	Status  verdict.Status
	Reason  string
	Where   string           // of the assertion, or of its violation
	Queries []Query          // what the status rests on
	Witness *witness.Witness // if refuted or covered; it has been replayed
}

// A Query is a question with its answer, and the standalone file that asks it.
type Query struct {
	verdict.Query
	Text string
}

type verifier struct {
	Options
	saved       []byte
	program     *ir.Program
	interpreter *replay.Program
	session     *smt.Session
}

// Harness judges every obligation of a harness, starting with no_trap and coverage.
func Harness(ctx context.Context, savedIR []byte, options Options) Result {
	return run(ctx, savedIR, options, []string{ir.NoTrap, ir.Coverage}, func(ctx context.Context, v *verifier, first *exploration) Result {
		last := v.deepen(ctx, first)
		coverage := v.judgeCoverage(ctx, last)
		// A harness that cannot be covered may still have a bug that is easy to find near the start.
		if coverage.Status == verdict.Unknown && last != first {
			shallow := v.judgeAll(ctx, first, Row{Name: coverage.Name, Kind: coverage.Kind, Status: coverage.Status, Reason: coverage.Reason})
			if slices.ContainsFunc(shallow.Rows, func(row Row) bool { return row.Status == verdict.Refuted }) {
				return shallow
			}
		}
		return v.judgeAll(ctx, last, coverage)
	})
}

// Refute looks for a run that violates the named assertion, or any if the name is empty,
// and that hits the note, if there is one. The result has one row, which is proved if
// there is no such run.
func Refute(ctx context.Context, savedIR []byte, obligation, note string, options Options) Result {
	return run(ctx, savedIR, options, []string{obligation}, func(ctx context.Context, v *verifier, e *exploration) Result {
		row := v.refute(ctx, e, obligation, note)
		if row.Status != verdict.Refuted {
			if deeper := v.deepen(ctx, e); deeper != e {
				e, row = deeper, v.refute(ctx, deeper, obligation, note)
			}
		}
		if row.Status == verdict.Proved {
			// That no input gets past the assumptions does not matter here: no run is wanted.
			if coverage := v.judgeCoverage(ctx, e); coverage.Status == verdict.Unknown {
				row.Status, row.Reason = verdict.Unknown, coverage.Reason
			}
		}
		return e.result([]Row{row})
	})
}

// run gives judge a first exploration. If there is none, the named rows are unknown.
func run(ctx context.Context, savedIR []byte, options Options, names []string, judge func(context.Context, *verifier, *exploration) Result) Result {
	ctx, cancel := context.WithTimeoutCause(ctx, options.Budget, fmt.Errorf("the harness used up its budget of %s", options.Budget))
	defer cancel()
	v := &verifier{Options: options, saved: savedIR, session: options.Solver.NewSession(options.Timeout)}
	defer v.session.Close()

	var first *exploration
	var err error
	if v.program, err = ir.Decode(savedIR); err == nil {
		first, err = v.execute(ctx, verdict.Exploration{})
	}
	if err == nil {
		return judge(ctx, v, first)
	}
	var result Result
	for _, name := range names {
		result.Rows = append(result.Rows, Row{Name: name, Kind: verdict.Assertion, Status: verdict.Unknown, Reason: err.Error()})
	}
	return result
}

func (e *exploration) result(rows []Row) Result {
	return Result{Rows: rows, Inputs: describeInputs(e.Draws), Exploration: e.Exploration, Lines: e.Lines}
}
