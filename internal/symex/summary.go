// Package symex runs a harness on all its inputs at once, and sums it up as formulas.
//
// Paths are merged wherever they meet, so every value is a term or a guarded union and
// the executor never forks. It asks no solver: the formulas are a function of the IR and
// of a [verdict.Exploration], which is what lets an auditor derive them again. Whatever
// it cannot follow becomes a [Stop], and the harness is covered only if no input gets there.
package symex

import (
	"context"
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A Summary says which inputs do what.
type Summary struct {
	Graph *term.Graph

	// Obligations start with no_trap and coverage.
	Obligations []*Obligation
	Notes       map[string]*term.Term
	Stops       []Stop
	Assumptions []Assumption

	// Draws are the inputs, hidden ones too, in an order that agrees with every path.
	Draws []Draw
	// Sizes are the lengths that inputs decide, which a witness should keep small.
	Sizes []Size

	Lines []ir.Pos

	// Output is what the harness printed. It is complete only if no input affects it.
	Output         string
	OutputComplete bool
}

// An Obligation is all the assertions, or all the covers, of one name.
type Obligation struct {
	Name      string
	Kind      verdict.Kind
	Pos       ir.Pos
	Violation *term.Term // the inputs that violate an assertion
	Reach     *term.Term // the inputs that reach an assertion, or meet a cover
}

// A Stop is a place past which some inputs were not followed.
type Stop struct {
	When   *term.Term
	Reason string

	// A wider exploration would get past it if it unwound Site further, or if it made
	// Capacities inputs.
	Site       string
	Capacities bool
}

// An Assumption is one executed Assume.
type Assumption struct {
	Pos           ir.Pos
	Before, After *term.Term // the inputs that reach it, and those that pass
}

// A DrawKind is the sort of an input.
type DrawKind int

// The sorts of input.
const (
	BoolDraw DrawKind = iota
	IntDraw
	BytesDraw
	HistoryDraw
	HiddenDraw // a choice that Go leaves open
)

// A Draw is one executed draw.
type Draw struct {
	Kind   DrawKind
	Name   string
	Pos    ir.Pos
	When   *term.Term
	Value  *term.Term // or the length, of bytes
	Lo, Hi *term.Term // the range of Value; nil where there is none

	// Bytes are the variables Cells if they are few, and otherwise those selected from Array.
	Cells []*term.Term
	Array string
}

// A Size is a length, and the inputs for which it is used.
type Size struct {
	When, Value *term.Term
	IsHistory   bool
}

// An OpenEnded error says that nothing but the inputs ends a loop or a recursion.
// The exploration must give it a bound.
type OpenEnded struct{ Site string }

func (e *OpenEnded) Error() string { return "nothing bounds " + e.Site }

// Execute runs a valid program as far as the exploration says.
func Execute(ctx context.Context, program *ir.Program, exploration verdict.Exploration) (summary *Summary, err error) {
	m := newMachine(ctx, program, exploration)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			err = cause.error
		case error:
			// Validation leaves the types of dynamic calls and of memory to be checked here.
			err = fmt.Errorf("malformed IR at %s: %w", program.Where(m.pos), cause)
		default:
			err = fmt.Errorf("fault in the checker at %s: %v", program.Where(m.pos), cause)
		}
	}()
	m.call(m.function(program.Entry), nil, 0)
	return m.summarize(), nil
}

// An abort is the panic that gives up the whole execution.
type abort struct{ error }
