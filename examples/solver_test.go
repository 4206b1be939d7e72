package examples_test

import (
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/internal/native"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
)

func TestCheckerFindsTheBugs(t *testing.T) {
	testenv.Tool(t, "z3")
	solver, err := smt.Find("z3")
	if err != nil {
		t.Fatal(err)
	}
	for _, bug := range bugs {
		workspace, err := load.Load(t.Context(), load.Config{}, "./testdata/"+bug.folder)
		if err != nil {
			t.Fatal(err)
		}
		program, err := lower.Harness(workspace, workspace.Harnesses[0])
		if err != nil {
			t.Fatal(err)
		}
		options := verify.Options{Solver: solver, Timeout: time.Minute, Budget: 5 * time.Minute}
		found := false
		for _, row := range verify.Harness(t.Context(), ir.Encode(program), options).Rows {
			if row.Name == bug.obligation && row.Status == verdict.Refuted {
				found = native.Replay(compiled(bug.harness), row.Witness).Violates(bug.obligation)
			} else if row.Status != verdict.Proved {
				t.Errorf("%s of %s is %s: %s", row.Name, bug.name, row.Status, row.Reason)
			}
		}
		if !found {
			t.Errorf("%s has no witness that breaks the compiled code", bug.name)
		}
	}
}
