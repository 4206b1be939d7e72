package verify

import (
	"context"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

var loadCases = sync.OnceValues(func() (*load.Workspace, error) {
	return load.Load(context.Background(), load.Config{}, "./testdata/cases")
})

func cases(t *testing.T) *load.Workspace {
	t.Helper()
	workspace, err := loadCases()
	if err != nil {
		t.Fatal(err)
	}
	return workspace
}

func lowered(t *testing.T, name string) *ir.Program {
	t.Helper()
	workspace := cases(t)
	i := slices.IndexFunc(workspace.Harnesses, func(h load.Harness) bool { return h.Name == name })
	program, err := lower.Harness(workspace, workspace.Harnesses[i])
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func options(t *testing.T) Options {
	t.Helper()
	testenv.Tool(t, "z3")
	solver, err := smt.Find("z3")
	if err != nil {
		t.Fatal(err)
	}
	return Options{Solver: solver, Timeout: 2 * time.Minute, Budget: 5 * time.Minute}
}

type expectation struct {
	status verdict.Status
	reason string
}

// wanted reads the "// want" lines above a harness. The name * stands for every other row.
func wanted(t *testing.T, h load.Harness) map[string]expectation {
	source, err := os.ReadFile(h.File)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]expectation{}
	for _, line := range slices.Backward(strings.Split(string(source), "\n")[:h.Line-1]) {
		match := regexp.MustCompile(`^// want (\S+) (\S+) ?(.*)`).FindStringSubmatch(line)
		if match == nil {
			break
		}
		want[match[1]] = expectation{verdict.Status(match[2]), match[3]}
	}
	return want
}

func TestKnownVerdicts(t *testing.T) {
	options := options(t)
	for _, h := range cases(t).Harnesses {
		t.Run(h.Name, func(t *testing.T) {
			t.Parallel()
			saved, want := ir.Encode(lowered(t, h.Name)), wanted(t, h)
			others, hasOthers := want["*"]
			delete(want, "*")
			result := Harness(t.Context(), saved, options)
			for _, row := range result.Rows {
				expected, named := want[row.Name]
				delete(want, row.Name)
				switch {
				case named:
				case hasOthers:
					expected = others
				case row.Kind == verdict.Cover:
					expected.status = verdict.Covered
				default:
					expected.status = verdict.Proved
				}
				if row.Status != expected.status || !strings.Contains(row.Reason, expected.reason) {
					t.Errorf("%s is %s (%s), want %v", row.Name, row.Status, row.Reason, expected)
				}
			}
			if len(want) > 0 {
				t.Errorf("missing rows: %v", want)
			}
			queriesCanBeDerivedAgain(t, saved, result)
		})
	}
}

func queriesCanBeDerivedAgain(t *testing.T, saved []byte, result Result) {
	if len(result.Lines) == 0 {
		return
	}
	derivation, err := Derive(t.Context(), saved, result.Exploration)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range result.Rows {
		for _, query := range row.Queries {
			if text, err := derivation.Text(query.Query); err != nil || text != query.Text {
				t.Errorf("the %s query of %s is not derived again (%v)", query.Role, row.Name, err)
			}
		}
	}
}

func TestAWitnessSaysWhichCapacitiesItNeeds(t *testing.T) {
	result := Refute(t.Context(), ir.Encode(lowered(t, "ProveCapacityDecidesSharing")), "moved", "", options(t))
	if w := result.Rows[0].Witness; w == nil || len(w.Choices) == 0 || w.Choices[0].Value < 4 {
		t.Errorf("got %+v, want a first capacity with room for a fourth element", w)
	}
}

func TestRefuteNeedsTheNote(t *testing.T) {
	saved := ir.Encode(lowered(t, "ProveMidpoint"))
	for _, c := range []struct {
		obligation, note string
		want             verdict.Status
	}{
		{"", "", verdict.Refuted},
		{"naive", "", verdict.Refuted},
		{"naive", "never_noted", verdict.Proved},
		{"careful", "", verdict.Proved},
	} {
		if row := Refute(t.Context(), saved, c.obligation, c.note, options(t)).Rows[0]; row.Status != c.want {
			t.Errorf("%+v: got %s (%s)", c, row.Status, row.Reason)
		}
	}
}

func TestMalformedIRIsUnknown(t *testing.T) {
	first := func(p *ir.Program, op ir.Op) (*ir.Func, *ir.Instr) {
		for _, f := range p.Funcs {
			for _, block := range f.Blocks {
				if i := slices.IndexFunc(block.Instrs, func(i ir.Instr) bool { return i.Op == op }); i >= 0 {
					return f, &block.Instrs[i]
				}
			}
		}
		t.Fatalf("no %s instruction", op)
		return nil, nil
	}
	for want, damage := range map[string]func(*ir.Program){
		"unknown instruction":  func(p *ir.Program) { _, i := first(p, ir.OpAdd); i.Op = "frobnicate" },
		`" is defined twice`:   func(p *ir.Program) { p.Funcs = append(p.Funcs, p.Funcs[0]) },
		`" is never defined`:   func(p *ir.Program) { _, i := first(p, ir.OpCall); i.Text = "missing" },
		"r0 is defined twice":  func(p *ir.Program) { f, i := first(p, ir.OpAdd); f.Regs[0] = f.Regs[i.Dst[0]]; i.Dst[0] = 0 },
		"before it is defined": func(p *ir.Program) { _, i := first(p, ir.OpAdd); i.Args[0] = i.Dst[0] },
		"number or kind":       func(p *ir.Program) { _, i := first(p, ir.OpAssert); i.Args = i.Args[:1] },
		"block 99":             func(p *ir.Program) { _, i := first(p, ir.OpIf); i.Edges[0].Block = 99 },
		"not a constant":       func(p *ir.Program) { _, i := first(p, ir.OpConst); i.Text = "seven" },
		"version 99":           func(p *ir.Program) { p.Version = 99 },
		"is never defined": func(p *ir.Program) {
			f, i := first(p, ir.OpAdd)
			f.Regs, i.Args[0] = append(f.Regs, f.Regs[i.Args[0]]), ir.Reg(len(f.Regs))
		},
	} {
		program, err := ir.Decode(ir.Encode(lowered(t, "ProveRecursion")))
		if err != nil {
			t.Fatal(err)
		}
		damage(program)
		rows := Harness(t.Context(), ir.Encode(program), options(t)).Rows
		if len(rows) == 0 || slices.ContainsFunc(rows, func(row Row) bool {
			return row.Status != verdict.Unknown || !strings.Contains(row.Reason, want)
		}) {
			t.Errorf("want only unknown rows that say %q, got %+v", want, rows)
		}
	}
}

// A fault in the symbolic executor would show as a model that does not do what it should.
func TestAWitnessThatDoesNotReplaySettlesNothing(t *testing.T) {
	program := lowered(t, "ProveMidpoint")
	v := &verifier{saved: ir.Encode(program), program: program}
	e, err := v.execute(t.Context(), verdict.Exploration{})
	if err != nil {
		t.Fatal(err)
	}
	for name, kind := range map[string]verdict.Kind{"naive": verdict.Assertion, "wide": verdict.Cover} {
		row := Row{Name: name, Kind: kind, Status: verdict.Unknown}
		v.confirm(t.Context(), e, &row, &term.Model{Vars: map[string]*big.Int{}}, "")
		if row.Status != verdict.Unknown || row.Witness != nil || !strings.Contains(row.Reason, "did not replay") {
			t.Errorf("with all inputs zero, got %+v", row)
		}
	}
}
