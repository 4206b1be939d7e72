package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

const modulePath = "github.com/checkrelay/checkrelay"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"checkrelay": main})
}

// TestScript runs each script in a copy of testdata/sample, made a module of its own.
func TestScript(t *testing.T) {
	testenv.Tool(t, "z3")
	goEnv := offlineGoEnv(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "replace": replace, "rehash": rehash, "copydir": copydir, "windows": windows,
		},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, goEnv...)
			env.Setenv("CHECKRELAY_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return errors.Join(os.CopyFS(env.WorkDir, os.DirFS("testdata/sample")), makeModule(env.WorkDir))
		},
	})
}

// offlineGoEnv lets the go command use this machine's caches, and nothing else.
func offlineGoEnv(t testing.TB) []string {
	t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	env := []string{"GOPROXY=off", "GOTOOLCHAIN=local", "GOWORK=off", "GOFLAGS=-mod=mod"}
	for i, value := range strings.Split(strings.TrimSpace(string(out)), "\n") {
		env = append(env, names[i]+"="+value)
	}
	return env
}

// makeModule makes dir the module example.com/m, which uses this checkout's package prove.
func makeModule(dir string) error {
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	ours, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return err
	}
	theirs := strings.Replace(string(ours), modulePath, "example.com/m", 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, root)
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte(theirs), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
}

func wantArgs(ts *testscript.TestScript, negated, ok bool, usage string) {
	if negated || !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

// status is exec with an expected exit status.
func status(ts *testscript.TestScript, negated bool, args []string) {
	wantArgs(ts, negated, len(args) >= 2, "status N PROGRAM ARGS...")
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// replace changes the first match in a file, which must have one.
func replace(ts *testscript.TestScript, negated bool, args []string) {
	wantArgs(ts, negated, len(args) == 3, "replace FILE REGEXP TEMPLATE")
	text, pattern := ts.ReadFile(args[0]), regexp.MustCompile(args[1])
	match := pattern.FindStringSubmatchIndex(text)
	if match == nil {
		ts.Fatalf("%s has no match for %s", args[0], pattern)
	}
	changed := append(pattern.ExpandString([]byte(text[:match[0]]), args[2], text, match), text[match[1]:]...)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), changed, 0o666))
}

// rehash gives a bundle fresh hashes, as a forger would.
func rehash(ts *testscript.TestScript, negated bool, args []string) {
	wantArgs(ts, negated, len(args) == 1, "rehash BUNDLE")
	dir := ts.MkAbs(args[0])
	var sums []byte
	ts.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != bundle.SumsFile {
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256([]byte(ts.ReadFile(filepath.Join(dir, name)))), name)
		}
		return err
	}))
	ts.Check(os.WriteFile(filepath.Join(dir, bundle.SumsFile), sums, 0o666))
}

// copydir makes one folder a copy of another.
func copydir(ts *testscript.TestScript, negated bool, args []string) {
	wantArgs(ts, negated, len(args) == 2, "copydir FROM TO")
	ts.Check(os.RemoveAll(ts.MkAbs(args[1])))
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// windows saves files again with a BOM and CRLF.
func windows(ts *testscript.TestScript, negated bool, args []string) {
	wantArgs(ts, negated, len(args) > 0, "windows FILE...")
	for _, name := range args {
		text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
	}
}
