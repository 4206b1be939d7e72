package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/checkrelay/checkrelay/internal/symex"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// maxInput is the most bytes that one input of a witness may have.
const maxInput = 1 << 24

// sizeLimits are tried in turn, for a witness that a person can read and replay can run.
var sizeLimits = []int64{8, 256, witness.SearchHistory, 1 << 20, maxInput}

// smallModel returns a model of formula with short lengths, or else the given one.
func (v *verifier) smallModel(ctx context.Context, e *exploration, formula *term.Term, model *term.Model) *term.Model {
	g := e.Graph
	for _, limit := range sizeLimits {
		small := term.True
		for _, size := range e.Sizes {
			most := term.Int(min(limit, witness.SearchHistory))
			if !size.IsHistory {
				most = g.Max(term.Int(limit), term.Big(size.Value.Lo))
			}
			small = g.And(small, g.Or(g.Not(size.When), g.AtMost(size.Value, most)))
		}
		if model.Holds(small) {
			break
		}
		if s := v.solve(ctx, e, g.And(formula, small)); s.answer != verdict.Unsat {
			return cmp.Or(s.model, model)
		}
	}
	return model
}

// confirm settles a row if the witness that a model gives does what the solver says.
func (v *verifier) confirm(ctx context.Context, e *exploration, row *Row, model *term.Model, note string) {
	w, err := v.witnessOf(e.Draws, model, row.Name)
	var outcome *replay.Outcome
	if err == nil {
		outcome, err = v.replay(ctx, w)
	}
	if err != nil {
		row.Reason = "the solver's witness could not be replayed: " + err.Error()
		return
	}
	violation := slices.IndexFunc(outcome.Violated, func(v replay.Violation) bool { return v.Name == row.Name })
	switch {
	case row.Kind == verdict.Cover && slices.Contains(outcome.Covered, row.Name):
		row.Status, row.Witness = verdict.Covered, w
	case row.Kind == verdict.Assertion && violation >= 0 && (note == "" || slices.Contains(outcome.Noted, note)):
		row.Status, row.Witness = verdict.Refuted, w
		row.Where, row.Reason = outcome.Violated[violation].Where, outcome.Violated[violation].Detail
	default:
		row.Reason = "the solver's witness did not replay: " + cmp.Or(outcome.Reason, "the run ended without showing it")
	}
}

func (v *verifier) replay(ctx context.Context, w *witness.Witness) (*replay.Outcome, error) {
	if v.interpreter == nil {
		interpreter, err := replay.Load(v.saved)
		if err != nil {
			return nil, err
		}
		v.interpreter = interpreter
	}
	return v.interpreter.Run(ctx, witness.Encode(w))
}

// witnessOf follows the path that a model takes, and lists what is drawn along it.
func (v *verifier) witnessOf(draws []symex.Draw, found *term.Model, obligation string) (*witness.Witness, error) {
	w := &witness.Witness{Format: witness.Format, Package: v.program.Package, Harness: v.program.Harness, Obligation: obligation, Inputs: []witness.Input{}}
	model := &term.Model{Vars: maps.Clone(found.Vars), Bytes: found.Bytes}
	counts := map[string]int{}
	for _, d := range draws {
		if !model.Holds(d.When) {
			continue
		}
		value := valueInRange(d, model)
		if d.Kind == symex.HiddenDraw {
			w.Choices = append(w.Choices, witness.Choice{Kind: d.Name, Where: v.program.Where(d.Pos), Value: value.Int64()})
			continue
		}
		counts[d.Name]++
		input, err := inputOf(d, witness.Numbered(d.Name, counts[d.Name]), value, model)
		if err != nil {
			return nil, err
		}
		w.Inputs = append(w.Inputs, input)
	}
	return w, nil
}

// valueInRange fixes a draw's value in the model. The query says nothing of what is
// drawn after the violation, so such a value may have to be moved into its range.
func valueInRange(d symex.Draw, model *term.Model) *big.Int {
	if d.Value.Op != term.Var || d.Value == d.Lo {
		return model.Value(d.Value)
	}
	value := cmp.Or(model.Vars[d.Value.Name], new(big.Int))
	if d.Lo != nil && value.Cmp(model.Value(d.Lo)) < 0 || d.Hi != nil && value.Cmp(model.Value(d.Hi)) > 0 {
		value = model.Value(d.Lo)
	}
	model.Vars[d.Value.Name] = value
	return value
}

func inputOf(d symex.Draw, name string, value *big.Int, model *term.Model) (witness.Input, error) {
	switch {
	case d.Kind == symex.BoolDraw:
		return witness.Input{Name: name, Bool: new(value.Sign() != 0)}, nil
	case d.Kind == symex.IntDraw:
		return witness.Input{Name: name, Int: value.String()}, nil
	case value.Sign() < 0 || value.Cmp(big.NewInt(maxInput)) > 0:
		return witness.Input{}, fmt.Errorf("the input %q would be %s bytes long", name, value)
	}
	data := make([]byte, value.Int64())
	for i, cell := range d.Cells[:min(len(d.Cells), len(data))] {
		data[i] = byte(model.Value(cell).Int64())
	}
	for i, b := range model.Bytes[d.Array] {
		if i >= 0 && i < int64(len(data)) {
			data[i] = b
		}
	}
	return witness.BytesInput(name, data), nil
}
