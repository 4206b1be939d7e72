package differential

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/testenv"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

const (
	checkoutPath = "github.com/checkrelay/checkrelay"
	supportPath  = checkoutPath + "/internal/differential/support"
	scratchPath  = checkoutPath + "/internal/differential/scratch" // so that it may import support
)

var patience = flag.Duration("patience", 2*time.Minute, "the time allowed for one query")

// A module is a scratch module that requires this checkout.
type module struct {
	t   *testing.T
	dir string
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func newModule(t *testing.T) module {
	m, root := module{t, t.TempDir()}, must(filepath.Abs("../.."))(t)
	goMod := must(os.ReadFile(filepath.Join(root, "go.mod")))(t)
	m.write("go.mod", fmt.Sprintf("%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n",
		bytes.Replace(goMod, []byte(checkoutPath), []byte(scratchPath), 1), checkoutPath, root))
	m.write("go.sum", string(must(os.ReadFile(filepath.Join(root, "go.sum")))(t)))
	return m
}

func (m module) write(name, text string) {
	path := filepath.Join(m.dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o666)
	}
	if err != nil {
		m.t.Fatal(err)
	}
}

// run returns what a command writes, given its input.
func (m module) run(input []byte, name string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(m.t.Context(), name, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = m.dir, bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return output
}

// lower loads a file of harnesses, and returns the function that gives the saved IR of each.
func (m module) lower(source string) func(harness string) []byte {
	m.write("harnesses/harnesses.go", source)
	workspace := must(load.Load(m.t.Context(), load.Config{Dir: m.dir}, "./harnesses"))(m.t)
	byName := map[string]load.Harness{}
	for _, h := range workspace.Harnesses {
		byName[h.Name] = h
	}
	return func(harness string) []byte { return ir.Encode(must(lower.Harness(workspace, byName[harness]))(m.t)) }
}

func interpreter(t *testing.T, irJSON []byte, harness string) func([]witness.Input) *replay.Outcome {
	program := must(replay.Load(irJSON))(t)
	return func(inputs []witness.Input) *replay.Outcome {
		return must(program.Run(t.Context(), witness.Encode(&witness.Witness{Harness: harness, Inputs: inputs})))(t)
	}
}

func findZ3(t *testing.T) *smt.Solver {
	testenv.Tool(t, "z3")
	return must(smt.Find("z3"))(t)
}
