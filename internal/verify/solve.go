package verify

import (
	"context"
	"errors"

	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// maxModels is how many of the solver's models are kept, to try on later formulas.
const maxModels = 16

// A solution is what the solver made of one formula.
type solution struct {
	answer   verdict.Answer
	model    *term.Model // if sat
	err      error       // if there is no answer
	encoding verdict.Encoding
	text     string
}

// solve asks about a formula once, in one encoding and then, with no answer, in the other.
func (v *verifier) solve(ctx context.Context, e *exploration, formula *term.Term) *solution {
	if known := e.solutions[formula]; known != nil {
		return known
	}
	var first *solution
	for _, encoding := range smt.Encodings(formula) {
		s := v.solveAs(ctx, e, formula, encoding)
		if first == nil || s.err == nil {
			first = s
		}
		if s.err == nil {
			break
		}
	}
	if ctx.Err() == nil {
		e.solutions[formula] = first
	}
	return first
}

func (v *verifier) solveAs(ctx context.Context, e *exploration, formula *term.Term, encoding verdict.Encoding) *solution {
	script, err := smt.Encode(formula, encoding)
	if err != nil {
		return &solution{answer: verdict.NoAnswer, err: err, encoding: encoding}
	}
	// Most assertions of a harness are reached by inputs that the solver has already given.
	for _, model := range e.models {
		if model.Holds(formula) {
			return &solution{verdict.Sat, model, nil, encoding, script.Text(verdict.Sat)}
		}
	}
	answer, model, err := v.session.Check(ctx, script)
	if answer == verdict.Sat && !model.Holds(formula) {
		answer, model, err = verdict.NoAnswer, nil, errors.New("the solver's model does not satisfy the query")
	} else if answer == verdict.Sat && len(e.models) < maxModels {
		e.models = append(e.models, model)
	}
	return &solution{answer, model, err, encoding, script.Text(answer)}
}
