package verify

import (
	"context"
	"errors"

	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A solution is what the solver made of one formula.
type solution struct {
	answer   verdict.Answer
	model    *term.Model // if sat
	err      error       // if there is no answer
	encoding verdict.Encoding
	text     string
}

// solve asks about a formula once, in one encoding and then, with no answer, in the other.
func (v *verifier) solve(ctx context.Context, formula *term.Term) *solution {
	if known := v.solutions[formula]; known != nil {
		return known
	}
	var first *solution
	for _, encoding := range smt.Encodings(formula) {
		s := v.solveAs(ctx, formula, encoding)
		if first == nil || s.err == nil {
			first = s
		}
		if s.err == nil {
			break
		}
	}
	if ctx.Err() == nil {
		v.solutions[formula] = first
	}
	return first
}

func (v *verifier) solveAs(ctx context.Context, formula *term.Term, encoding verdict.Encoding) *solution {
	script, err := smt.Encode(formula, encoding)
	if err != nil {
		return &solution{answer: verdict.NoAnswer, err: err, encoding: encoding}
	}
	answer, model, err := v.session.Check(ctx, script)
	if answer == verdict.Sat && !model.Holds(formula) {
		answer, model, err = verdict.NoAnswer, nil, errors.New("the solver's model does not satisfy the query")
	}
	return &solution{answer, model, err, encoding, script.Text(answer)}
}
