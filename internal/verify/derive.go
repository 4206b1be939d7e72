package verify

import (
	"cmp"
	"context"
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/symex"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A Derivation states a harness's queries again, with no solver.
type Derivation struct{ summary *symex.Summary }

// Derive runs the symbolic executor as a recorded exploration says.
func Derive(ctx context.Context, savedIR []byte, e verdict.Exploration) (*Derivation, error) {
	program, err := ir.Decode(savedIR)
	if err != nil {
		return nil, err
	}
	summary, err := symex.Execute(ctx, program, e)
	if err != nil {
		return nil, err
	}
	return &Derivation{summary}, nil
}

// Obligations returns every row that the harness gives rise to.
func (d *Derivation) Obligations() map[string]verdict.Kind {
	kinds := map[string]verdict.Kind{}
	for _, o := range d.summary.Obligations {
		kinds[o.Name] = o.Kind
	}
	return kinds
}

// Inputs returns the ranges of the harness's inputs.
func (d *Derivation) Inputs() []verdict.Range { return describeInputs(d.summary.Draws) }

// Text returns the file that asks a query.
func (d *Derivation) Text(q verdict.Query) (string, error) {
	formula := formulaOf(d.summary, q)
	if formula == nil {
		return "", fmt.Errorf("the harness has no %s query for %q", q.Role, q.Obligation)
	}
	script, err := smt.Encode(formula, q.Encoding)
	if err != nil {
		return "", err
	}
	return script.Text(q.Answer), nil
}

// formulaOf returns what a query asks, or nil if the harness has no such query.
func formulaOf(summary *symex.Summary, q verdict.Query) *term.Term {
	for _, o := range summary.Obligations {
		switch {
		case o.Name != q.Obligation:
		case q.Role == verdict.Reach && q.Note == "":
			return o.Reach
		case q.Role == verdict.Violation && q.Note == "":
			return o.Violation
		case q.Role == verdict.Violation:
			return summary.Graph.Conjunction(o.Violation, cmp.Or(summary.Notes[q.Note], term.False))
		}
	}
	return nil
}
