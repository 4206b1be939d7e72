// Package conformance runs Go's own test programs through both executors.
package conformance

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/symex"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// atLeast is how many programs both executors must get right.
const atLeast = 380

// A program must end without a panic, having printed just what its .out file holds.
type program struct {
	name   string
	source []byte
	output string
}

// programs finds those under GOROOT/test that are marked "// run" and import nothing.
func programs(t *testing.T) []program {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(strings.TrimSpace(string(goroot)), "test")
	if _, err := os.Stat(root); err != nil {
		t.Skipf("this Go installation has no test folder: %v", err)
	}
	var found []program
	tree, marked := os.DirFS(root), regexp.MustCompile(`\A(//go:build .*\n\n)?// run\b`)
	err = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		source, _ := fs.ReadFile(tree, name) // a folder can have such a name
		if !marked.Match(source) {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil || len(file.Imports) > 0 {
			return err
		}
		applies, err := build.Default.MatchFile(filepath.Split(filepath.Join(root, name)))
		if applies {
			output, _ := fs.ReadFile(tree, strings.TrimSuffix(name, ".go")+".out") // most print nothing
			found = append(found, program{name, source, string(output)})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestGoRunTests(t *testing.T) {
	testenv.Tool(t, "z3")
	solver, err := smt.Find("z3")
	if err != nil {
		t.Fatal(err)
	}
	all := programs(t)
	var right atomic.Int64
	t.Run("each", func(t *testing.T) {
		for _, p := range all {
			t.Run(p.name, func(t *testing.T) {
				t.Parallel()
				lowered, err := lower.Main(p.name, p.source)
				if err != nil {
					t.Fatal(err)
				}
				concrete := interpret(t, p, lowered)
				if why := cmp.Or(concrete, executeSymbolically(t, p, lowered, solver)); why != "" {
					t.Skip(why)
				}
				right.Add(1)
			})
		}
	})
	t.Logf("%d of %d programs are right in both executors", right.Load(), len(all))
	if right.Load() < atLeast && flag.Lookup("test.run").Value.String() == "" {
		t.Errorf("want at least %d", atLeast)
	}
}

// interpret fails the test on a wrong result, and otherwise returns why there is none, or "".
func interpret(t *testing.T, p program, lowered *ir.Program) string {
	interpreter, err := replay.Load(ir.Encode(lowered))
	if err != nil {
		t.Fatal(err)
	}
	noInputs := &witness.Witness{Format: witness.Format, Package: lowered.Package, Harness: lowered.Harness, Obligation: ir.NoTrap}
	outcome, err := interpreter.Run(t.Context(), witness.Encode(noInputs))
	switch {
	case err != nil:
		t.Fatal(err)
	case outcome.End == replay.Unsupported || outcome.End == replay.OverBudget:
		return outcome.Reason
	case outcome.End != replay.Finished || outcome.Output != p.output:
		t.Fatalf("the interpreter: %v %s, and printed %.300q", outcome.End, outcome.Reason, outcome.Output)
	}
	return ""
}

// executeSymbolically is the same for the symbolic executor, over every map order and capacity.
func executeSymbolically(t *testing.T, p program, lowered *ir.Program, solver *smt.Solver) string {
	const budget = 5 * time.Second
	ctx, cancel := context.WithTimeout(t.Context(), budget)
	defer cancel()
	summary, err := symex.Execute(ctx, lowered, verdict.Exploration{})
	if _, open := errors.AsType[*symex.OpenEnded](err); err != nil && !open {
		if !strings.HasPrefix(err.Error(), "gave up") {
			t.Fatal(err)
		}
		return err.Error()
	}
	if err != nil || len(summary.Stops) > 0 || summary.Obligations[0].Violation != term.False {
		result := verify.Harness(t.Context(), ir.Encode(lowered), verify.Options{Solver: solver, Timeout: budget, Budget: budget})
		switch noTrap := result.Rows[0]; {
		case noTrap.Status == verdict.Refuted && len(noTrap.Witness.Choices) > 0:
			return fmt.Sprintf("unsupported: it relies on the runtime's choice of %s", noTrap.Witness.Choices[0].Kind)
		case noTrap.Status == verdict.Unknown && !strings.Contains(noTrap.Reason, "witness"):
			return noTrap.Reason
		case noTrap.Status != verdict.Proved:
			t.Fatalf("the symbolic executor: %s %s", noTrap.Status, noTrap.Reason)
		}
		if summary, err = symex.Execute(t.Context(), lowered, result.Exploration); err != nil {
			t.Fatal(err)
		}
	}
	if !summary.OutputComplete {
		return "unsupported: what it prints may depend on a choice of the runtime"
	}
	if summary.Output != p.output {
		t.Fatalf("the symbolic executor printed %.300q", summary.Output)
	}
	return ""
}
