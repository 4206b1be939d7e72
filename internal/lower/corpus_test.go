package lower_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

func loadCorpus() (*load.Workspace, error) {
	return load.Load(context.Background(), load.Config{}, "./testdata/corpus")
}

var corpus = sync.OnceValues(loadCorpus)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func interpret(t *testing.T, program *ir.Program) *replay.Outcome {
	t.Helper()
	empty := witness.Encode(&witness.Witness{Format: witness.Format, Package: program.Package, Harness: program.Harness, Obligation: ir.NoTrap})
	return must(must(replay.Load(ir.Encode(program)))(t).Run(t.Context(), empty))(t)
}

// A stop is how the corpus says that a harness ends early.
type stop struct {
	end         replay.End
	text, where string
}

var stopComment = regexp.MustCompile(`// (unsupported|trapped): (.*)`)

func stopOf(t *testing.T, h load.Harness) *stop {
	lines := strings.Split(string(must(os.ReadFile(h.File))(t)), "\n")
	for i := h.Line; strings.HasSuffix(lines[h.Line-1], "{") && lines[i] != "}"; i++ {
		if match := stopComment.FindStringSubmatch(lines[i]); match != nil {
			return &stop{replay.End(match[1]), match[2], fmt.Sprintf("%s:%d", filepath.Base(h.File), i+1)}
		}
	}
	return nil
}

// compiledOutputs runs the harnesses that finish as compiled Go, and returns what each prints.
func compiledOutputs(t *testing.T, harnesses []load.Harness) map[string]string {
	source := "package corpus\nimport (\"testing\"; \"" + load.ProvePath + "\")\nfunc TestAll(t *testing.T) {\n"
	for _, h := range harnesses {
		if stopOf(t, h) == nil {
			source += fmt.Sprintf("{ ran := false; prove.Check(t, func(p *prove.P) { if !ran { ran = true; print(\"\\x00%s\\x00\"); %[1]s(p); print(\"\\x00\\x00\") } }) }\n", h.Name)
		}
	}
	dir := t.TempDir()
	test, overlay := filepath.Join(dir, "all_test.go"), filepath.Join(dir, "overlay.json")
	replace := must(json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(harnesses[0].Dir, "all_test.go"): test}}))(t)
	for path, text := range map[string][]byte{test: []byte(source + "}\n"), overlay: replace} {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-overlay", overlay, "./testdata/corpus").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	outputs, parts := map[string]string{}, strings.Split(string(out), "\x00")
	for i := 1; i+1 < len(parts); i += 2 {
		outputs[parts[i]] = parts[i+1]
	}
	return outputs
}

func TestCorpusAgreesWithCompiledGo(t *testing.T) {
	w := must(corpus())(t)
	outputs := compiledOutputs(t, w.Harnesses)
	for _, h := range w.Harnesses {
		t.Run(h.Name, func(t *testing.T) {
			got := interpret(t, must(lower.Harness(w, h))(t))
			if want := stopOf(t, h); want != nil {
				account := fmt.Sprint(got.Reason, got.Violated, got.Trace)
				if got.End != want.end || !strings.Contains(account, want.text) || !passes(got, want.where) {
					t.Fatalf("%s: %s; want %+v", got.End, got.Reason, *want)
				}
				return
			}
			if got.End != replay.Finished || len(got.Violated) > 0 {
				t.Fatalf("%s: %s %v", got.End, got.Reason, got.Violated)
			}
			if diff := cmp.Diff(outputs[h.Name], got.Output); diff != "" || got.Output == "" {
				t.Fatalf("-compiled +interpreted:\n%s", diff)
			}
		})
	}
}

// passes reports whether the run stopped at a line, or in the models that it called from there.
func passes(outcome *replay.Outcome, where string) bool {
	last := ""
	for _, step := range outcome.Trace {
		if strings.Contains(step.File, "corpus") {
			last = fmt.Sprintf("%s:%d", step.File, step.Line)
		}
	}
	return strings.Contains(outcome.Reason, where) || strings.HasSuffix(last, where)
}
