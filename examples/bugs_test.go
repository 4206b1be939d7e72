package examples_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/checkrelay/checkrelay/examples/testdata/midpoint"
	"github.com/checkrelay/checkrelay/examples/testdata/needle"
	"github.com/checkrelay/checkrelay/examples/testdata/sharedappend"
	"github.com/checkrelay/checkrelay/internal/native"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/prove"
)

var bugs = []struct {
	folder, name, obligation string
	harness                  func(*prove.P)
}{
	{"midpoint", "ProveMidpoint", "in_range", midpoint.ProveMidpoint},
	{"sharedappend", "ProveTerminated", "record_unchanged", sharedappend.ProveTerminated},
	{"needle", "ProveSlot", "holds_key", needle.ProveSlot},
}

func compiled(harness func(*prove.P)) native.Harness {
	return func(r *native.Run) { harness((*prove.P)(r)) }
}

func TestSavedWitnessesBreakCompiledCode(t *testing.T) {
	for _, bug := range bugs {
		data, err := os.ReadFile(filepath.Join("testdata", bug.folder, "testdata", "prove", bug.name, bug.obligation+".json"))
		if err != nil {
			t.Fatal(err)
		}
		w, err := witness.Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		if outcome := native.Replay(compiled(bug.harness), w); !outcome.Violates(bug.obligation) {
			t.Errorf("%s: %+v", bug.name, outcome)
		}
	}
}

func TestRapidMissesOnlyTheNeedle(t *testing.T) {
	const tries = 100_000
	for _, bug := range bugs {
		result := native.Search(compiled(bug.harness), 0, tries, (*native.Outcome).Failed)
		if missed := result.Found == nil && result.Passed == tries; missed != (bug.folder == "needle") {
			t.Errorf("%s: found %+v in %d tries", bug.name, result.Found, result.Tried)
		}
	}
}
