package load_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
)

const importProve = `import "` + load.ProvePath + `"`

// newModule writes a txtar archive as a module that can import package prove.
func newModule(t testing.TB, archive string) load.Config {
	t.Helper()
	checkout, err := filepath.Abs("../..")
	check(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	archive += "-- go.mod --\nmodule m\ngo 1.26.0\n-- go.work --\ngo 1.26.0\nuse .\nuse " + strconv.Quote(checkout) + "\n"
	archive = strings.ReplaceAll(archive, "IMPORT", importProve)
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	check(t, err)
	check(t, os.CopyFS(dir, files))
	return load.Config{Dir: dir, Env: append(os.Environ(), "GOWORK="+filepath.Join(dir, "go.work"))}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadAll(t testing.TB, cfg load.Config) *load.Workspace {
	t.Helper()
	w, err := load.Load(t.Context(), cfg, "./...")
	check(t, err)
	return w
}

func lowered(t testing.TB, w *load.Workspace, h load.Harness) *ir.Program {
	t.Helper()
	program, err := lower.Harness(w, h)
	check(t, err)
	check(t, program.Validate())
	return program
}

func TestFindsHarnesses(t *testing.T) {
	t.Parallel()
	cfg := newModule(t, `
-- a/a.go --
`+"\ufeffpackage a\r\nIMPORT\r\nfunc ProveOrdinary(p *prove.P) {}\r"+`
func Provenance(p *prove.P) {}
func ProveHelper(p *prove.P, n int) {}
type T struct{}
func (T) ProveMethod(p *prove.P) {}
-- a/a_test.go --
package a
import . "`+load.ProvePath+`"
func ProveInternal(p *P) {}
-- a/x_test.go --
package a_test
import ("m/a"; pr "`+load.ProvePath+`")
func ProveExternal(p *pr.P) { a.ProveInternal(p) }
-- a/tagged.go --
//go:build extra

package a
IMPORT
func ProveTagged(p *prove.P) {}
-- a/untagged.go --
//go:build !extra

package a
IMPORT
func ProveUntagged(p *prove.P) {}
-- cmd/main.go --
package main
func main() {}
-- cmd/main_test.go --
package main
IMPORT
func ProveInMain(p *prove.P) { main() }
-- none/none.go --
package none
`)
	cfg.Tags = []string{"extra"}
	w := loadAll(t, cfg)
	var got []string
	for _, h := range w.Harnesses {
		got = append(got, h.Package+"."+h.Name)
		for _, name := range lowered(t, w, h).Files {
			if source, ok := w.Source(name); !ok || !source.Main || filepath.Dir(source.Path) != h.Dir {
				t.Errorf("Source(%q) = %+v, %v", name, source, ok)
			}
		}
	}
	for _, pkg := range w.Packages {
		got = append(got, pkg.Path)
	}
	want := []string{"m/a.ProveExternal", "m/a.ProveInternal", "m/a.ProveOrdinary", "m/a.ProveTagged", "m/cmd.ProveInMain", "m/a", "m/cmd", "m/none"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRefuses(t *testing.T) {
	t.Parallel()
	for want, archive := range map[string]string{
		"undefined: missing":    "-- a.go --\npackage a\nfunc unreached() { missing() }\n",
		"no Go package matches": "",
		"both declare":          "-- a_test.go --\npackage a\nIMPORT\nfunc ProveA(*prove.P) {}\n-- b_test.go --\npackage a_test\nIMPORT\nfunc ProveA(*prove.P) {}\n",
	} {
		if _, err := load.Load(t.Context(), newModule(t, archive), "./..."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const core = `package core
import "strings"
const Limit = 41
func Check(s string) bool { return strings.HasPrefix(s, "a") && len(s) < Limit }
func unreached() int { return Limit }
`

const small = "-- core/core.go --\n" + core + `-- proof_test.go --
package proof
import ("testing"; "m/core")
IMPORT
func ProveCheck(p *prove.P) { p.Assert("ok", core.Check("abc")) }
func TestCheck(t *testing.T) { prove.Check(t, ProveCheck) }
`

func TestMutants(t *testing.T) {
	t.Parallel()
	cfg := newModule(t, small)
	w, path := loadAll(t, cfg), filepath.Join(cfg.Dir, "core", "core.go")
	original := ir.Encode(lowered(t, w, w.Harnesses[0]))
	for _, c := range []struct{ old, new, inIR, inError string }{
		{old: "41", new: "4242", inIR: "4242"},
		{old: "HasPrefix", new: "EqualFold", inIR: "unicode.SimpleFold"},
		{old: `"strings"`, new: `("strings"; "strconv"); func init() { _ = strconv.Itoa(1) }`, inIR: "core.Check"},
		{old: "len(s) <", new: "len(s) < <", inError: "expected operand"},
		{old: "return Limit", new: `return "text"`, inError: "cannot use"},
		{old: `strings.HasPrefix(s, "a") &&`, inError: "not used"},
		{old: "(s string) bool", new: "(s string, n int) bool", inError: "not enough arguments"},
	} {
		var program *ir.Program
		mutant, err := w.Replace(path, []byte(strings.Replace(core, c.old, c.new, 1)))
		if err == nil {
			program, err = lower.Harness(mutant, w.Harnesses[0])
		}
		if c.inError == "" {
			check(t, err)
			if !strings.Contains(program.String(), c.inIR) {
				t.Errorf("%s => %s: the IR lacks %s", c.old, c.new, c.inIR)
			}
		} else if _, ok := errors.AsType[*load.CompileError](err); !ok || !strings.Contains(err.Error(), c.inError) {
			t.Errorf("%s => %s: got %v, want %q", c.old, c.new, err, c.inError)
		}
	}
	unchanged, err := w.Replace(path, []byte(core))
	check(t, err)
	for _, again := range []*load.Workspace{w, unchanged, loadAll(t, newModule(t, small))} {
		if !bytes.Equal(original, ir.Encode(lowered(t, again, again.Harnesses[0]))) {
			t.Error("the same source gave another IR")
		}
	}
}

func TestCgoIsUnsupportedWhereItIsCalled(t *testing.T) {
	t.Parallel()
	if out, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); string(bytes.TrimSpace(out)) != "1" {
		t.Skip("cgo is not enabled")
	}
	w := loadAll(t, newModule(t, `
-- c.go --
package m
// static int one(void) { return 1; }
import "C"
var start = C.one()
func one() int { return int(C.one()) }
func pure() int { return 2 }
-- m.go --
package m
IMPORT
func ProveCgo(p *prove.P) {
	if p.Bool("b") { one() }
	p.Assert("pure", pure() == 2)
}
`))
	if text := lowered(t, w, w.Harnesses[0]).String(); !strings.Contains(text, "m.one: it uses cgo") || !strings.Contains(text, "assert") {
		t.Error(text)
	}
}

// BenchmarkFreshModule compares loading and lowering a small harness with running its test.
func BenchmarkFreshModule(b *testing.B) {
	cfg := newModule(b, small)
	goTest := func() {
		cmd := exec.Command("go", "test", "-count=1", ".")
		cmd.Dir, cmd.Env = cfg.Dir, cfg.Env
		check(b, cmd.Run())
	}
	timed := func(total *time.Duration, f func()) {
		start := time.Now()
		f()
		*total += time.Since(start)
	}
	goTest()
	var w *load.Workspace
	var testing, loading, mutating time.Duration
	for b.Loop() {
		timed(&testing, goTest)
		timed(&loading, func() { w = loadAll(b, cfg); lowered(b, w, w.Harnesses[0]) })
		timed(&mutating, func() {
			mutant, err := w.Replace(filepath.Join(cfg.Dir, "core", "core.go"), []byte(strings.Replace(core, "<", "<=", 1)))
			check(b, err)
			lowered(b, mutant, w.Harnesses[0])
		})
	}
	b.ReportMetric(loading.Seconds()/testing.Seconds(), "load/go-test")
	b.ReportMetric(mutating.Seconds()/testing.Seconds(), "mutant/go-test")
}
