package differential

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/differential/randprog"
	"github.com/checkrelay/checkrelay/internal/differential/support"
	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

var allPairs = flag.Bool("all-pairs", false, "try every pair of boundary values, not each value once on each side")

type results = [len(support.OperationNames)]uint64

func compiledAs[T support.Integer](x, y uint64) results { return support.Operations(T(x), T(y)) }

var compiled = map[string]func(x, y uint64) results{
	"int8": compiledAs[int8], "int16": compiledAs[int16], "int32": compiledAs[int32], "int64": compiledAs[int64],
	"uint8": compiledAs[uint8], "uint16": compiledAs[uint16], "uint32": compiledAs[uint32], "uint64": compiledAs[uint64],
}

// A form is how an operand reaches the executor, which folds constants and
// simplifies by what it knows of ranges.
type form int

const (
	symbolic form = iota // any value of the type
	narrow               // within a few of the value
	constant
)

// An operationsHarness applies every operation to many pairs of inputs. Only after
// that does it say which values they have, so the queries hold real operations.
type operationsHarness struct {
	t          randprog.Type
	body, pins strings.Builder
	inputs     []witness.Input
}

func (h *operationsHarness) operand(bits uint64, f form) string {
	name, literal := fmt.Sprint("v", len(h.inputs)), h.t.Literal(bits)
	switch f {
	case constant:
		return literal
	case narrow:
		fmt.Fprintf(&h.body, "%s := %s(p.Int(%[1]q, 0, 5)) + %[3]s\n", name, h.t, h.t.Literal(bits-2))
		h.inputs = append(h.inputs, witness.Input{Name: name, Int: "2"})
	case symbolic:
		fmt.Fprintf(&h.body, "%s := prove.Any[%s](p, %[1]q)\n", name, h.t)
		h.inputs = append(h.inputs, witness.Input{Name: name, Int: literal})
	}
	fmt.Fprintf(&h.pins, "pinned = pinned && %s == %s\n", name, literal)
	return name
}

func (h *operationsHarness) add(x, y uint64, xForm, yForm form) {
	xText, yText := h.operand(x, xForm), h.operand(y, yForm)
	fmt.Fprintf(&h.body, "compare(&agrees, support.Operations[%s](%s, %s), %#v)\n", h.t, xText, yText, compiled[h.t.Name](x, y))
}

func newOperationsHarness(t randprog.Type) *operationsHarness {
	h, rng := &operationsHarness{t: t}, rand.New(rand.NewPCG(uint64(t.Bits), 0))
	others := [][2]form{{symbolic, constant}, {constant, symbolic}, {constant, constant}, {narrow, narrow}, {narrow, constant}}
	add := func(x, y uint64) {
		h.add(x, y, symbolic, symbolic)
		forms := others[rng.IntN(len(others))]
		h.add(x, y, forms[0], forms[1])
	}
	boundaries, samples := t.Boundaries(), 3
	if *allPairs {
		samples = 20
	}
	for i, x := range boundaries {
		for j, y := range boundaries {
			leastByMinusOne := x == t.Wrap(1<<(t.Bits-1)) && y == t.Wrap(^uint64(0))
			if *allPairs || leastByMinusOne || i == (3*j+7)%len(boundaries) {
				add(x, y)
			}
		}
	}
	for range samples {
		add(t.Sample(rng), t.Sample(rng))
	}
	return h
}

func (h *operationsHarness) name() string { return "Prove_" + h.t.Name }

func (h *operationsHarness) source() string {
	var asserts strings.Builder
	for i, name := range support.OperationNames {
		fmt.Fprintf(&asserts, "p.Assert(%q, !pinned || agrees[%d])\n", name, i)
	}
	return fmt.Sprintf(`func %s(p *prove.P) {
var agrees [n]bool
for i := range agrees { agrees[i] = true }
%s
pinned, all := true, true
%s
for _, ok := range agrees { all = all && ok }
%s
p.Assert("all", !pinned || all)
p.Cover("possible", pinned && all)
}
`, h.name(), &h.body, &h.pins, &asserts)
}

const operationsHeader = `package harnesses
import ("` + checkoutPath + `/prove"; "` + supportPath + `")
const n = len(support.OperationNames)
func compare(agrees *[n]bool, got, want [n]uint64) {
	for i := range got { agrees[i] = agrees[i] && got[i] == want[i] }
}
`

func TestIntegerOperations(t *testing.T) {
	source := operationsHeader
	var harnesses []*operationsHarness
	for _, integer := range randprog.Types {
		h := newOperationsHarness(integer)
		harnesses, source = append(harnesses, h), source+h.source()
	}
	irOf := newModule(t).lower(source)
	for _, h := range harnesses {
		irJSON := irOf(h.name())
		t.Run(h.t.Name+"/interpreter", func(t *testing.T) {
			outcome := interpreter(t, irJSON, h.name())(h.inputs)
			if outcome.End != replay.Finished || len(outcome.Violated) > 0 || len(outcome.Covered) != 1 {
				t.Errorf("%s %s: violated %v, covered %v", outcome.End, outcome.Reason, outcome.Violated, outcome.Covered)
			}
		})
		t.Run(h.t.Name+"/solver", func(t *testing.T) {
			t.Parallel()
			solveOperations(t, irJSON)
		})
	}
}

// solve runs Z3 with its default strategy, which puts in the pinned values before it
// builds any circuit. The checker's own would build each 64-bit divider in full.
func solve(t *testing.T, query string) verdict.Answer {
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	z3 := exec.CommandContext(ctx, testenv.Tool(t, "z3"), "-in", "-smt2")
	z3.Stdin = strings.NewReader(query)
	return verdict.Answer(bytes.TrimSpace(must(z3.Output())(t)))
}

func solveOperations(t *testing.T, irJSON []byte) {
	testenv.Tool(t, "z3")
	derivation := must(verify.Derive(t.Context(), irJSON, verdict.Exploration{}))(t)
	for _, encoding := range []verdict.Encoding{verdict.Integers, verdict.BitVectors} {
		ask := func(obligation string, role verdict.Role) verdict.Answer {
			text := must(derivation.Text(verdict.Query{Obligation: obligation, Role: role, Encoding: encoding, Answer: verdict.NoAnswer}))(t)
			return solve(t, text)
		}
		if ask("possible", verdict.Reach) != verdict.Sat {
			t.Errorf("as %s, the compiler's results are impossible", encoding)
		}
		if ask("all", verdict.Violation) == verdict.Unsat {
			continue
		}
		t.Errorf("as %s, other results than the compiler's are possible", encoding)
		for _, name := range support.OperationNames {
			if ask(name, verdict.Violation) != verdict.Unsat {
				t.Errorf("as %s, %s disagrees", encoding, name)
			}
		}
	}
}
