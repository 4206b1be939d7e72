package verify

import (
	"context"
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/symex"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

func (v *verifier) newRow(o *symex.Obligation) Row {
	row := Row{Name: o.Name, Kind: o.Kind, Status: verdict.Unknown}
	if o.Pos.Line != 0 {
		row.Where = v.program.Where(o.Pos)
	}
	return row
}

// ask solves one of a row's queries. With no answer, that becomes the row's reason.
func (v *verifier) ask(ctx context.Context, e *exploration, row *Row, role verdict.Role, note string) (*term.Term, *solution) {
	query := verdict.Query{Obligation: row.Name, Role: role, Note: note}
	formula := formulaOf(e.Summary, query)
	s := v.solve(ctx, e, formula)
	query.Encoding, query.Answer = s.encoding, s.answer
	row.Queries = append(row.Queries, Query{query, s.text})
	if s.err != nil {
		row.Reason = s.err.Error()
	}
	return formula, s
}

func (v *verifier) judgeCoverage(ctx context.Context, e *exploration) Row {
	row := Row{Name: ir.Coverage, Kind: verdict.Assertion, Status: verdict.Unknown}
	switch _, s := v.ask(ctx, e, &row, verdict.Violation, ""); s.answer {
	case verdict.Sat:
		row.Reason = stopHit(e.Stops, s.model).Reason
	case verdict.Unsat:
		v.judgeReach(ctx, e, &row)
	case verdict.NoAnswer:
		if len(e.Stops) > 0 {
			row.Reason += ", asked whether this happens: " + e.Stops[0].Reason
		}
	}
	return row
}

func (v *verifier) judgeAll(ctx context.Context, e *exploration, coverage Row) Result {
	var rows []Row
	for _, o := range e.Obligations {
		row := v.newRow(o)
		switch {
		case o.Name == ir.Coverage:
			row = coverage
		case o.Kind == verdict.Cover:
			v.judgeReach(ctx, e, &row)
		case v.judgeViolation(ctx, e, &row, "") == verdict.Unsat:
			v.judgeReach(ctx, e, &row)
		}
		if coverage.Status == verdict.Unknown && row.Status != verdict.Refuted && row.Status != verdict.Unknown {
			row.Status, row.Reason, row.Witness = verdict.Unknown, "coverage is not proved: "+coverage.Reason, nil
		}
		rows = append(rows, row)
	}
	return e.result(rows)
}

// judgeViolation refutes the row if it can, and returns the solver's answer.
func (v *verifier) judgeViolation(ctx context.Context, e *exploration, row *Row, note string) verdict.Answer {
	formula, s := v.ask(ctx, e, row, verdict.Violation, note)
	if s.answer == verdict.Sat {
		v.confirm(ctx, e, row, v.smallModel(ctx, e, formula, s.model), note)
	}
	return s.answer
}

// judgeReach settles a cover, or an assertion that no input violates.
func (v *verifier) judgeReach(ctx context.Context, e *exploration, row *Row) {
	switch formula, s := v.ask(ctx, e, row, verdict.Reach, ""); {
	case s.answer == verdict.Unsat:
		row.Status, row.Reason = verdict.Vacuous, v.whyVacuous(ctx, e, row)
	case s.answer == verdict.Sat && row.Kind == verdict.Cover:
		v.confirm(ctx, e, row, v.smallModel(ctx, e, formula, s.model), "")
	case s.answer == verdict.Sat:
		row.Status = verdict.Proved
	}
}

// maxSuspects bounds the assumptions that are examined to explain a vacuous row.
const maxSuspects = 64

func (v *verifier) whyVacuous(ctx context.Context, e *exploration, row *Row) string {
	reason := "no input reaches it"
	if row.Kind == verdict.Cover {
		reason = "no input meets it"
	}
	for _, a := range e.Assumptions[:min(len(e.Assumptions), maxSuspects)] {
		if v.solve(ctx, e, a.After).answer == verdict.Unsat && v.solve(ctx, e, a.Before).answer == verdict.Sat {
			return fmt.Sprintf("%s: none gets past the Assume at %s", reason, v.program.Where(a.Pos))
		}
	}
	return reason
}

// refute returns a refuted row if it can; else an unknown one; else one that is proved
// as far as the exploration goes.
func (v *verifier) refute(ctx context.Context, e *exploration, name, note string) Row {
	best := Row{Name: name, Kind: verdict.Assertion, Status: verdict.Proved}
	for _, o := range e.Obligations {
		if o.Kind != verdict.Assertion || o.Name == ir.Coverage || name != "" && o.Name != name {
			continue
		}
		row := v.newRow(o)
		if v.judgeViolation(ctx, e, &row, note) == verdict.Unsat {
			row.Status = verdict.Proved
		}
		if row.Status == verdict.Refuted {
			return row
		}
		if best.Status == verdict.Proved {
			best = row
		}
	}
	return best
}
