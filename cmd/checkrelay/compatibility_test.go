package main

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/checkrelay/checkrelay/internal/audit"
	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/native"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/prove"
	"github.com/checkrelay/checkrelay/replay"
)

// Users keep bundles and witnesses for years, so every later version must open
// the files in testdata/format1. Never write them again: add a folder for a new format.
const (
	oldBundle  = "testdata/format1/bundle"
	oldWitness = "testdata/format1/witness.json"
)

func TestOldBundleReplays(t *testing.T) {
	b, err := replay.OpenBundle(oldBundle)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	var shown []string
	for _, r := range b.Recordings() {
		if _, err := b.Replay(t.Context(), r); err != nil {
			t.Errorf("%s: %v", r.Witness, err)
		}
		shown = append(shown, r.Obligation)
	}
	if diff := cmp.Diff([]string{"short", "apart", "conserved"}, shown); diff != "" {
		t.Error(diff)
	}
}

func TestOldBundlePassesAnAudit(t *testing.T) {
	findings, err := audit.Run(t.Context(), oldBundle, audit.Options{Budget: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	if findings.Status != bundle.Passed || findings.Recorded != bundle.Failed {
		t.Errorf("%s", bundle.JSON(findings))
	}
}

func TestOldWitnessReplays(t *testing.T) {
	data, err := os.ReadFile(oldWitness)
	if err != nil {
		t.Fatal(err)
	}
	w, err := witness.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	outcome := native.Replay(func(r *native.Run) {
		p := (*prove.P)(r)
		p.Cover("all_read", p.Bool("flag") && p.Int("n", -9, 9) == -3 && prove.Any[uint64](p, "n") == math.MaxUint64 &&
			string(p.Bytes("data", 0, 9)) == "\xff\x01\x00\x00\x00" && p.String("text", 0, 9) == "é")
	}, w)
	if len(outcome.Covered) != 1 {
		t.Errorf("the inputs were misread: %+v", outcome)
	}
}
