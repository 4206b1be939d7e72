package mutants

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/mutant"
)

const module = "github.com/checkrelay/checkrelay"

// A build compiles all the mutants into one program, which spares a link for each.
//
// A mutant gets its own copy of the package that it changes, and of each package
// on the way from there to its harness. The copy of P is at P/mutant.NAME, from
// where it may import all that P may. Copies exist only in the go command's
// overlay, and differ from the originals only in the mistake and in import paths.
type build struct {
	t        *testing.T
	root     string
	scratch  string
	packages map[string]*goPackage // of this module, by import path
	overlay  map[string]string
	imports  bytes.Buffer
	table    bytes.Buffer
}

type goPackage struct {
	ImportPath, Dir           string
	GoFiles, EmbedFiles, Deps []string

	files map[string][]byte
}

func newBuild(t *testing.T, root string, mutants []mutant.Mutant) *build {
	b := &build{t: t, root: root, scratch: t.TempDir(), packages: map[string]*goPackage{}, overlay: map[string]string{}}
	args := []string{"list", "-e", "-deps", "-json=ImportPath,Dir,GoFiles,EmbedFiles,Deps"}
	for _, m := range mutants {
		if m.Err == nil {
			args = append(args, path.Join(module, m.Package))
		}
	}
	for decoder := json.NewDecoder(bytes.NewReader(b.goCommand(args...))); ; {
		p := &goPackage{files: map[string][]byte{}}
		if err := decoder.Decode(p); errors.Is(err, io.EOF) {
			return b
		} else if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(p.ImportPath, module+"/") {
			continue
		}
		// Reading every file also tells go test's cache what the result depends on.
		for _, name := range slices.Concat(p.GoFiles, p.EmbedFiles) {
			p.files[name] = read(t, filepath.Join(p.Dir, name))
		}
		b.packages[p.ImportPath] = p
	}
}

func (b *build) goCommand(args ...string) []byte {
	b.t.Helper()
	cmd := exec.CommandContext(b.t.Context(), "go", args...)
	cmd.Dir = b.root
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		b.t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
	}
	return out
}

func (b *build) put(name string, data []byte) {
	stored := filepath.Join(b.scratch, strconv.Itoa(len(b.overlay)))
	if err := os.WriteFile(stored, data, 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.overlay[name] = stored
}

// add puts a mutant in the program, or says what is wrong with it.
func (b *build) add(m mutant.Mutant) error {
	if m.Err != nil {
		return m.Err
	}
	harness, changed := b.packages[path.Join(module, m.Package)], b.packages[path.Join(module, path.Dir(m.File))]
	if harness == nil || changed == nil || changed.files[path.Base(m.File)] == nil {
		return fmt.Errorf("%s is not built from %s", m.Package, m.File)
	}
	mutated, err := m.Apply(changed.files[path.Base(m.File)])
	if err != nil {
		return err
	}

	var copied []*goPackage
	for _, name := range append(slices.Clone(harness.Deps), harness.ImportPath) {
		if p := b.packages[name]; p != nil && (p == changed || slices.Contains(p.Deps, changed.ImportPath)) {
			copied = append(copied, p)
		}
	}
	if len(copied) == 0 {
		return fmt.Errorf("%s is not built from %s", m.Package, m.File)
	}
	folder := "mutant." + m.Name
	for _, p := range copied {
		for name, data := range p.files {
			if p == changed && name == path.Base(m.File) {
				data = mutated
			}
			for _, other := range copied {
				data = bytes.ReplaceAll(data, []byte(strconv.Quote(other.ImportPath)), []byte(strconv.Quote(other.ImportPath+"/"+folder)))
			}
			b.put(filepath.Join(p.Dir, folder, name), data)
		}
	}
	n := len(b.overlay)
	fmt.Fprintf(&b.imports, "import original%d %q\nimport mutant%d %q\n", n, harness.ImportPath, n, harness.ImportPath+"/"+folder)
	fmt.Fprintf(&b.table, "harnesses[%q] = pair{original%d.%s, mutant%d.%s}\n", m.Name, n, m.Harness, n, m.Harness)
	return nil
}

// compile returns the path of the program, whose main is in testdata/runner.
func (b *build) compile() string {
	runner := filepath.Join(b.root, "mutants", "testdata", "runner")
	read(b.t, filepath.Join(runner, "main.go"))
	b.put(filepath.Join(runner, "table.go"), fmt.Appendf(nil, "package main\n%s\nfunc init() {\n%s}\n", &b.imports, &b.table))

	overlay, err := json.Marshal(struct{ Replace map[string]string }{b.overlay})
	if err != nil {
		b.t.Fatal(err)
	}
	overlayFile, program := filepath.Join(b.scratch, "overlay.json"), filepath.Join(b.scratch, "runner.exe")
	if err := os.WriteFile(overlayFile, overlay, 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.goCommand("build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", overlayFile, "-o", program, runner)
	return program
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
