package verify

import (
	"context"
	"errors"
	"maps"

	"github.com/checkrelay/checkrelay/internal/symex"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A loop or a recursion that needs a bound starts at firstBound, which doubles for as
// long as some input goes past it.
const (
	firstBound = 4
	lastBound  = 1024
)

// An exploration is one run of the symbolic executor.
type exploration struct {
	verdict.Exploration
	*symex.Summary
	solutions map[*term.Term]*solution
	models    []*term.Model
}

// execute runs the harness, and gives a first bound to whatever turns out to need one.
func (v *verifier) execute(ctx context.Context, e verdict.Exploration) (*exploration, error) {
	for {
		summary, err := symex.Execute(ctx, v.program, e)
		open, isOpen := errors.AsType[*symex.OpenEnded](err)
		if !isOpen {
			return &exploration{Exploration: e, Summary: summary, solutions: map[*term.Term]*solution{}}, err
		}
		e = withBound(e, open.Site, firstBound)
	}
}

func withBound(e verdict.Exploration, site string, bound int) verdict.Exploration {
	unwind := map[string]int{}
	maps.Copy(unwind, e.Unwind)
	unwind[site], e.Unwind = bound, unwind
	return e
}

// deepen widens an exploration until no input goes past it, or it can be widened no more.
// It spends at most half the budget, to leave time for the obligations.
func (v *verifier) deepen(ctx context.Context, e *exploration) *exploration {
	ctx, cancel := context.WithTimeout(ctx, v.Budget/2)
	defer cancel()
	for {
		wider, ok := v.wider(ctx, e)
		if !ok {
			return e
		}
		next, err := v.execute(ctx, wider)
		if err != nil {
			return e
		}
		e = next
	}
}

// wider returns the exploration that gets past a stop that some input reaches.
func (v *verifier) wider(ctx context.Context, e *exploration) (verdict.Exploration, bool) {
	var passable []symex.Stop
	reached := term.False
	for _, stop := range e.Stops {
		if stop.Capacities || stop.Site != "" && e.Unwind[stop.Site] < lastBound {
			passable, reached = append(passable, stop), e.Graph.Or(reached, stop.When)
		}
	}
	wider := e.Exploration
	if reached == term.False {
		return wider, false
	}
	found := v.solve(ctx, e, reached)
	if found.answer != verdict.Sat {
		return wider, false
	}
	stop := stopHit(passable, found.model)
	if stop.Capacities {
		wider.Capacities = true
		return wider, true
	}
	return withBound(wider, stop.Site, 2*e.Unwind[stop.Site]), true
}

// stopHit returns the stop that a model of their disjunction reaches.
func stopHit(stops []symex.Stop, model *term.Model) symex.Stop {
	for _, stop := range stops {
		if model.Holds(stop.When) {
			return stop
		}
	}
	return symex.Stop{Reason: "some input was not followed to its end"}
}
