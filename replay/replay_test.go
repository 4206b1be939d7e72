package replay_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

var testWorkspace = sync.OnceValues(func() (*load.Workspace, error) {
	return load.Load(context.Background(), load.Config{}, "./testdata/harnesses")
})

func lowered(t *testing.T, harness string) *ir.Program {
	t.Helper()
	w, err := testWorkspace()
	if err != nil {
		t.Fatal(err)
	}
	p, err := lower.Harness(w, w.Harnesses[slices.IndexFunc(w.Harnesses, func(h load.Harness) bool { return h.Name == harness })])
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func interpret(ctx context.Context, p *ir.Program, w witness.Witness) (*replay.Outcome, error) {
	program, err := replay.Load(ir.Encode(p))
	if err != nil {
		return nil, err
	}
	return program.Run(ctx, witness.Encode(&w))
}

func outcomeOf(t *testing.T, w witness.Witness) *replay.Outcome {
	t.Helper()
	outcome, err := interpret(t.Context(), lowered(t, w.Harness), w)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// lineOf returns "harnesses.go:N" for the line that ends in the comment.
func lineOf(t *testing.T, comment string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/harnesses/harnesses.go")
	before, _, found := strings.Cut(string(text), "// "+comment+"\n")
	if !found {
		t.Fatalf("no line ends in %q: %v", comment, err)
	}
	return fmt.Sprint("harnesses.go:", 1+strings.Count(before, "\n"))
}

func inputN(n string) []witness.Input { return []witness.Input{{Name: "n", Int: n}} }

func allInputs(changes ...witness.Input) []witness.Input {
	byName := map[string]witness.Input{}
	for _, in := range append([]witness.Input{
		{Name: "b", Bool: new(true)}, {Name: "n", Int: "3"}, {Name: "n#2", Int: "-128"}, {Name: "unused", Int: "0"},
		witness.BytesInput("s", []byte("hi")), witness.BytesInput("data", make([]byte, 40)), witness.BytesInput("h", []byte{7}),
	}, changes...) {
		byName[in.Name] = in
	}
	return slices.Collect(maps.Values(byName))
}

func TestOutcomes(t *testing.T) {
	capacity := func(n int64) []witness.Choice { return []witness.Choice{{Kind: witness.Capacity, Value: n}} }
	for _, c := range []struct {
		harness string
		inputs  []witness.Input
		choices []witness.Choice
		end     replay.End
		shows   string // in the reason, the output or a violation
	}{
		{"ProveInputs", allInputs(), nil, replay.Finished, "true 3 -128 hi 40\n"},
		{"ProveInputs", nil, nil, replay.Diverged, `no input "b"`},
		{"ProveInputs", allInputs(witness.Input{Name: "b", Int: "1"}), nil, replay.Diverged, "not a bool"},
		{"ProveInputs", allInputs(witness.Input{Name: "n", Int: "4"}), nil, replay.Diverged, "not an integer in 1..3"},
		{"ProveInputs", allInputs(witness.Input{Name: "n#2", Int: "128"}), nil, replay.Diverged, "of type int8"},
		{"ProveInputs", allInputs(witness.BytesInput("s", nil)), nil, replay.Diverged, "not 1..2 bytes"},
		{"ProveInputs", allInputs(witness.BytesInput("h", []byte{8})), nil, replay.Finished, "same: 1 byte of 2 differs"},
		{"ProveInputs", allInputs(witness.BytesInput("h", make([]byte, witness.ReplayHistory))), nil, replay.Finished, "same: got length 16385"},
		{"ProveInputs", allInputs(witness.BytesInput("h", make([]byte, witness.ReplayHistory+1))), nil, replay.Diverged, "not 0..16384 bytes"},
		{"ProveEmptyRange", inputN("0"), nil, replay.Trapped, `no_trap: the range 1..0 of "n" is empty`},
		{"ProveIndex", inputN("2"), nil, replay.Trapped, "no_trap: panic: runtime error: index out of range [2] with length 2"},
		{"ProvePanic", nil, nil, replay.Trapped, `"out of cheese"`},
		{"ProveOverflow", inputN("-64"), nil, replay.Finished, "-128\n-128\n"},
		{"ProveOverflow", inputN("64"), nil, replay.Finished, "no_overflow: 64 * 2 wraps to -128"},
		{"ProveCapacity", nil, nil, replay.Finished, "6 10\n"},
		{"ProveCapacity", nil, capacity(1 << 40), replay.Finished, "1099511627776 10\n"},
		{"ProveCapacity", nil, capacity(4), replay.Diverged, "the choice of capacity is 4"},
		{"ProveOpaque", inputN("1"), nil, replay.Unsupported, "opaque text"},
		{"ProveHuge", nil, nil, replay.Finished, "0 248 0\n"},
		{"ProveEndless", nil, nil, replay.OverBudget, "steps"},
		{"ProveGreedy", nil, nil, replay.OverBudget, "allocates"},
		{"ProveBottomless", nil, nil, replay.OverBudget, "calls nest"},
	} {
		outcome := outcomeOf(t, witness.Witness{Harness: c.harness, Inputs: c.inputs, Choices: c.choices})
		shown := outcome.Reason + outcome.Output
		if len(outcome.Violated) > 0 {
			shown = outcome.Violated[0].Name + ": " + outcome.Violated[0].Detail
		}
		if outcome.End != c.end || !strings.Contains(shown, c.shows) {
			t.Errorf("%s is %s with %q, want %s with %q", c.harness, outcome.End, shown, c.end, c.shows)
		}
	}
}

func TestMarksOutliveADiscard(t *testing.T) {
	outcome := outcomeOf(t, witness.Witness{Harness: "ProveMarks"})
	var violated []string
	for _, v := range outcome.Violated {
		violated = append(violated, v.Name)
	}
	got := [][]string{violated, outcome.Covered, outcome.Noted}
	if diff := cmp.Diff([][]string{{"small", "end"}, {"met"}, {"noted"}}, got); diff != "" {
		t.Fatal(diff)
	}
	if outcome.End != replay.Discarded || !strings.Contains(outcome.Reason, lineOf(t, "assume")) {
		t.Errorf("it is %s at %s", outcome.End, outcome.Reason)
	}
	if where := outcome.Violated[0].Where; !strings.HasSuffix(where, lineOf(t, "small")) {
		t.Errorf("small is violated at %s", where)
	}
}

func TestStack(t *testing.T) {
	stack := outcomeOf(t, witness.Witness{Harness: "ProveIndex", Inputs: inputN("9")}).Violated[0].Stack
	if len(stack) != 2 || !strings.HasSuffix(stack[0], lineOf(t, "index")) || !strings.HasSuffix(stack[1], lineOf(t, "call")) {
		t.Errorf("the stack is %q", stack)
	}
}

func TestTraceIsBoundedAndEndsAtItsGoal(t *testing.T) {
	trace := outcomeOf(t, witness.Witness{Harness: "ProveLongWay", Obligation: "goal"}).Trace
	if len(trace) != 1000 || trace[200].Skipped < 9000 {
		t.Fatalf("the trace has %d steps", len(trace))
	}
	if last := trace[999]; fmt.Sprint("harnesses.go:", last.Line) != lineOf(t, "goal") || last.Event != "violated goal" || last.Depth != 0 {
		t.Errorf("the last step is %+v", last)
	}
}

func TestRunErrors(t *testing.T) {
	p := lowered(t, "ProveEndless")
	if _, err := interpret(t.Context(), p, witness.Witness{Harness: "ProveOther"}); err == nil {
		t.Error("a witness for another harness is accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := interpret(ctx, p, witness.Witness{Harness: p.Harness}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}

// TestIllTypedIR changes types and operands in ways that validation may let through.
func TestIllTypedIR(t *testing.T) {
	rng, caughtLate := rand.New(rand.NewPCG(1, 2)), 0
	for _, harness := range []string{"ProveInputs", "ProveIndex", "ProvePanic", "ProveCapacity", "ProveOpaque"} {
		saved := ir.Encode(lowered(t, harness))
		for range 200 {
			p, err := ir.Decode(saved)
			if err != nil {
				t.Fatal(err)
			}
			corrupt(p, rng)
			_, err = interpret(t.Context(), p, witness.Witness{Harness: harness, Inputs: allInputs()})
			if err != nil && !strings.HasPrefix(err.Error(), "malformed IR") {
				t.Errorf("%s: %v", harness, err)
			}
			if err != nil && p.Validate() == nil {
				caughtLate++
			}
		}
	}
	if caughtLate == 0 {
		t.Error("no ill-typed program reached the interpreter")
	}
}

func corrupt(p *ir.Program, rng *rand.Rand) {
	t := &p.Types[rng.IntN(len(p.Types))]
	t.Elem, t.Len = ir.TypeID(rng.IntN(len(p.Types))), t.Len*rng.Int64N(3)
	for _, f := range p.Funcs {
		for i := range f.Regs {
			if other := rng.IntN(len(p.Types)); p.Types[other].Kind == p.Types[f.Regs[i]].Kind && rng.IntN(4) == 0 {
				f.Regs[i] = ir.TypeID(other)
			}
		}
	}
}
