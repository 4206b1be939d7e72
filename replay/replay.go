// Package replay runs a harness's saved IR on a witness, with no solver and no Go
// toolchain, and reads the bundles that hold both.
//
// The interpreter shares only the definitions of the IR and of the witness with the
// symbolic executor, so a mistake in either shows as a witness that does not replay.
//
// Both inputs are untrusted. A run ends as [OverBudget] after 100 million steps,
// 1 GiB of allocation in all, or 100,000 nested calls. Memory that only ever holds
// zeros is not counted.
package replay

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/checkrelay/checkrelay/internal/witness"
)

// An End says how a run stopped.
type End string

// The ends.
const (
	Finished    End = "finished"    // the harness returned
	Trapped     End = "trapped"     // no_trap is violated
	Discarded   End = "discarded"   // an assumption failed
	Diverged    End = "diverged"    // an input is missing, mistyped or out of range
	Unsupported End = "unsupported" // the run reached something that the IR does not model
	OverBudget  End = "over_budget" // the run took too many steps or too much memory
)

// An Outcome is what one run did. Violated, Covered and Noted hold each name once,
// in the order of the run, however it ended later. Text in an Outcome comes from the
// IR and the witness, and is not escaped for a terminal.
type Outcome struct {
	End      End         `json:"end"`
	Reason   string      `json:"reason,omitempty"` // why it did not finish, with file:line
	Violated []Violation `json:"violated,omitempty"`
	Covered  []string    `json:"covered,omitempty"`
	Noted    []string    `json:"noted,omitempty"`
	Output   string      `json:"output,omitempty"` // what print and println wrote

	// Trace is the way through the source, from the call of the harness until the
	// witness's obligation is violated or covered, or else to the end. Of a long
	// way it holds the first 200 steps and the last 800.
	Trace []Step `json:"trace,omitempty"`
}

// A Violation is the first failure of one obligation in a run.
type Violation struct {
	Name   string   `json:"name"`
	Where  string   `json:"where"`            // file:line
	Detail string   `json:"detail,omitempty"` // such as the panic, or the bytes that differ
	Stack  []string `json:"stack,omitempty"`  // "function at file:line", innermost first
}

// A Step is a visit to one source line.
type Step struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Func    string `json:"func"`
	Depth   int    `json:"depth"`             // 0 in the harness itself
	Event   string `json:"event,omitempty"`   // what was drawn, chosen, violated or covered here
	Skipped int    `json:"skipped,omitempty"` // how many steps before this one were left out
}

// Violates reports whether the run violated the named obligation.
func (o *Outcome) Violates(name string) bool {
	return slices.ContainsFunc(o.Violated, func(v Violation) bool { return v.Name == name })
}

// Run runs the program on a witness. An input that the run never asks for is
// ignored. Where the witness records no choice, the run does as Go's run time might.
//
// It is an error if the witness is malformed or for another harness, if the IR turns
// out to be ill-typed, or if ctx ends. Run may be called concurrently.
func (p *Program) Run(ctx context.Context, witnessJSON []byte) (*Outcome, error) {
	w, err := witness.Decode(witnessJSON)
	if err != nil {
		return nil, err
	}
	if w.Harness != p.ir.Harness {
		return nil, fmt.Errorf("the witness is for %q, and the IR for %q", w.Harness, p.ir.Harness)
	}
	m := newMachine(ctx, p, w)
	if err := m.run(); err != nil {
		return nil, err
	}
	m.outcome.Output = m.output.String()
	m.outcome.Trace = m.trace.render(p.ir)
	return &m.outcome, nil
}

// A halt is the Go panic that ends a run early, with an error or with its outcome set.
type halt struct{ err error }

func (m *machine) run() (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case halt:
			err = cause.err
		case runtime.Error:
			// Validation checks kinds, not whole types. What gets past it meets a failed
			// type assertion or index here, before it can touch anything.
			err = fmt.Errorf("malformed IR: %s: a value is used as a type that it does not have (%w)", m.where(), cause)
		default:
			panic(cause)
		}
	}()
	m.call(&closure{fn: m.program.entry}, nil, nil)
	if p := m.panicking; p != nil {
		m.die(p.Violation)
	}
	m.outcome.End = Finished
	return nil
}
