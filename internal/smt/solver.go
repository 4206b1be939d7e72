package smt

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A Solver is a program that reads SMT-LIB 2. It is safe for concurrent use.
type Solver struct {
	Name    string
	Version string
	path    string
}

// memoryLimit is what Z3 may use, in MiB.
const memoryLimit = 4096

// versionTimeout bounds the wait for a solver to name its version.
const versionTimeout = 30 * time.Second

// Find looks on PATH for the solver "z3" or "cvc5".
func Find(name string) (*Solver, error) {
	if name != "z3" && name != "cvc5" {
		return nil, fmt.Errorf("unknown solver %q: use z3 or cvc5", name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("%s is not on PATH: install it, as with `apt install %[1]s` or `brew install %[1]s`", name)
	}
	ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--version")
	command.WaitDelay = time.Second
	banner, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s --version: %w", name, err)
	}
	version := regexp.MustCompile(`\d+(\.\d+)+`).Find(banner)
	if version == nil {
		return nil, fmt.Errorf("%s --version names no version: %.80q", name, banner)
	}
	return &Solver{Name: name, Version: string(version), path: path}, nil
}

// arguments also make the solver give up by itself, a little after we would end it,
// so that it does not outlive a checker that was killed.
func (s *Solver) arguments(timeout time.Duration) []string {
	limit := strconv.FormatInt(min(timeout, 24*time.Hour).Milliseconds()+1000, 10)
	if s.Name == "cvc5" {
		return []string{"--lang=smt2", "--incremental", "--produce-models", "--tlimit-per=" + limit}
	}
	return []string{"-in", "-smt2", "-t:" + limit, "-memory:" + strconv.Itoa(memoryLimit)}
}

// tuned replaces Z3's default strategy where that is three to ten times slower on our
// queries. It changes how Z3 searches, not what it is asked.
func (s *Solver) tuned(script string) string {
	body, ok := strings.CutSuffix(script, "(check-sat)\n")
	switch logic, _, _ := strings.Cut(script, "\n"); {
	case !ok || s.Name != "z3":
	case logic == "(set-logic QF_UFLIA)":
		return body + "(check-sat-using (then simplify propagate-values solve-eqs smt))\n"
	case logic == "(set-logic QF_BV)" && (len(script) > largeScript || !division.MatchString(script)):
		return body + "(check-sat-using (then (using-params simplify :flat false) bit-blast sat))\n"
	}
	return script
}

// Z3's rewriting pays where it can remove a divider, and costs the most on a large formula.
const largeScript = 64 << 10

var division = regexp.MustCompile(`\(bv[su](div|rem) `)

// Solve answers a standalone script in a process of its own. With no answer, the error says why.
func (s *Solver) Solve(ctx context.Context, script string, timeout time.Duration) (verdict.Answer, error) {
	// The solver must not be told what it is expected to say.
	if first, rest, _ := strings.Cut(script, "\n"); strings.HasPrefix(first, "(set-info :status ") {
		script = rest
	}
	session := s.NewSession(timeout)
	defer session.Close()
	return session.check(ctx, script)
}
