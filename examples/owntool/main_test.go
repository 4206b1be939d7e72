package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/ledger"
)

// TestOutsideTheModule builds main.go in a module of its own, where nothing
// internal can be reached, with the versions that this module pins.
func TestOutsideTheModule(t *testing.T) {
	const ours = "github.com/checkrelay/checkrelay"
	dir := t.TempDir()
	run := func(name string, args ...string) string {
		cmd := exec.Command(name, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", name, args, err, out)
		}
		return string(out)
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{"poem.txt": []byte("so much depends\n"), ".env": []byte("A=1")}
	for _, path := range []string{"main.go", "../../go.mod", "../../go.sum"} {
		if files[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run("go", "mod", "edit", "-module", "example.com/owntool", "-require", ours+"@v0.0.0", "-replace", ours+"="+checkout)
	run("go", "build", "-o", "owntool.exe")

	for args, want := range map[string]string{
		`{"path":"./poem.txt"}`: `{"value":3} <nil>`,
		`{"path":".env"}`:       "E_GATE_DENIED",
		`{"file":"poem.txt"}`:   "E_INVALID_ARGS",
	} {
		if got := run(filepath.Join(dir, "owntool.exe"), args); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	if report, err := ledger.Audit(filepath.Join(dir, ".toolgate", "ledger")); err != nil || report.Lines != 6 {
		t.Errorf("the ledger: %+v, %v", report, err)
	}
}
