//go:build unix

package smt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/internal/smt"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

func TestAFaultySolverGivesNoAnswer(t *testing.T) {
	const drain = "\nwhile read -r line; do :; done"
	for name, c := range map[string]struct {
		script, want string
		timeout      time.Duration
	}{
		"hangs":             {drain, "timed out", 50 * time.Millisecond},
		"crashes":           {"kill -9 $$", "ended without an answer", time.Minute},
		"dies after answer": {"echo unsat", "ended without an answer", time.Minute},
		"nonsense":          {"echo unsatisfying" + drain, "instead of an answer", time.Minute},
		"error first":       {`printf '(error "x")\nunsat\nend-of-reply\n'` + drain, "instead of an answer", time.Minute},
		"two answers":       {`printf 'unsat\nsat\nend-of-reply\n'` + drain, "gave no answer", time.Minute},
		"gives up":          {`printf 'unknown\nend-of-reply\n'` + drain, "gave no answer", time.Minute},
		"empty model":       {`printf 'sat\nend-of-reply\n(())\nend-of-reply\n'` + drain, "no value for", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			program := "#!/bin/sh\n[ \"$1\" = --version ] && echo 1.0 && exit\n" + c.script + "\n"
			if err := os.WriteFile(filepath.Join(folder, "z3"), []byte(program), 0o755); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", folder)
			solver, err := smt.Find("z3")
			if err != nil {
				t.Fatal(err)
			}
			script, err := smt.Encode(new(term.Graph).BoolVar("b"), verdict.Integers)
			if err != nil {
				t.Fatal(err)
			}
			session := solver.NewSession(c.timeout)
			defer session.Close()
			answer, _, err := session.Check(t.Context(), script)
			if answer != verdict.NoAnswer || err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %s and %v, want no answer and %q", answer, err, c.want)
			}
		})
	}
}

func TestAMissingSolverSaysWhatToInstall(t *testing.T) {
	t.Setenv("PATH", "")
	if _, err := smt.Find("z3"); err == nil || !strings.Contains(err.Error(), "apt install z3") {
		t.Errorf("got %v", err)
	}
}
