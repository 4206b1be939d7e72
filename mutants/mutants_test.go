package mutants

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/mutant"
	"github.com/checkrelay/checkrelay/internal/native"
)

// caughtByRapid are the mutants that generated inputs alone must catch.
var caughtByRapid = []string{
	"consume_extra_byte", "overwrite_other_direction", "premature_fin", "read_base_off_by_one",
	"read_full_queue", "read_wrong_half", "write_from_tail", "write_wrong_connection",
}

func TestMutants(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	mutants, err := mutant.ReadAll(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	b := newBuild(t, root, mutants)
	built := map[string]mutant.Mutant{}
	for _, m := range mutants {
		if err := b.add(m); err != nil {
			t.Errorf("mutant %s is invalid: %v", m.Name, err)
		} else {
			built[m.Name] = m
		}
	}
	runner := b.compile()

	for name, m := range built {
		t.Run("witness/"+name, func(t *testing.T) {
			t.Parallel()
			witness, err := os.ReadFile(filepath.Join(root, mutant.WitnessPath(name)))
			if err != nil {
				t.Fatalf("%v\nrun: checkrelay check --update-witnesses ./%s", err, m.Package)
			}
			if m.Obligation == ir.NoOverflow {
				t.Skip("compiled code wraps around silently: only the checker sees no_overflow")
			}
			cmd := exec.CommandContext(t.Context(), runner, "replay", name)
			cmd.Stdin = bytes.NewReader(witness)
			wantKill(t, m, cmd)
		})
	}
	for _, name := range caughtByRapid {
		t.Run("rapid/"+name, func(t *testing.T) {
			t.Parallel()
			m, ok := built[name]
			if !ok {
				t.Fatal("there is no such valid mutant")
			}
			wantKill(t, m, exec.CommandContext(t.Context(), runner, "search", name, m.Obligation, m.Note))
		})
	}
}

// wantKill checks that one input violates the obligation on the mutant, and nothing on the original.
func wantKill(t *testing.T, m mutant.Mutant, runner *exec.Cmd) {
	t.Helper()
	var stderr bytes.Buffer
	runner.Stderr = &stderr
	out, err := runner.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var got struct{ Mutant, Original *native.Outcome }
	if err := json.Unmarshal(out, &got); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	switch {
	case got.Mutant == nil:
		t.Errorf("no generated input violates %s", m.Obligation)
	case !got.Mutant.Violates(m.Obligation):
		t.Errorf("the input does not violate %s on the mutant: %s", m.Obligation, out)
	case m.Note != "" && !slices.Contains(got.Mutant.Noted, m.Note):
		t.Errorf("the input does not hit the note %s on the mutant: %s", m.Note, out)
	case got.Original.Failed():
		t.Errorf("the input fails on the original too: %s", out)
	}
}
