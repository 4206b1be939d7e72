package lower_test

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/replay"
)

func corpusProgram(t *testing.T, name string) *ir.Program {
	w := must(corpus())(t)
	return must(lower.Harness(w, w.Harnesses[slices.IndexFunc(w.Harnesses, func(h load.Harness) bool { return h.Name == name })]))(t)
}

func TestSameBytesInAnyOrderAndNoPathOfThisMachine(t *testing.T) {
	other := must(loadCorpus())(t)
	concurrent := make([][]byte, len(other.Harnesses))
	var group sync.WaitGroup
	for i, h := range slices.Backward(other.Harnesses) {
		group.Go(func() {
			if program, err := lower.Harness(other, h); err == nil {
				concurrent[i] = ir.Encode(program)
			}
		})
	}
	group.Wait()
	for i, h := range other.Harnesses {
		program := corpusProgram(t, h.Name)
		if !bytes.Equal(ir.Encode(program), concurrent[i]) {
			t.Errorf("%s: two lowerings differ", h.Name)
		}
		if bytes.Contains(concurrent[i], []byte(h.Module.Dir)) {
			t.Errorf("%s: the IR names %s", h.Name, h.Module.Dir)
		}
		for _, name := range program.Files {
			if _, ok := other.Source(name); !ok {
				t.Errorf("%s: no source for %s", h.Name, name)
			}
		}
	}
}

func TestHoldsOnlyWhatIsReached(t *testing.T) {
	for _, c := range []struct{ harness, present, absent string }{
		{"ProveWriteThroughPointer", "corpus.init$pointer", "corpus.init$late"},
		{"ProveInitialisers", "corpus.init$early", "plugin.init"},
		{"ProveStringsPackage", "unicode.init$CaseRanges", "unicode.init$Scripts"},
		{"ProveDefers", "(corpus.embedding).rescue", "(corpus.embedding).show"},
	} {
		funcs := corpusProgram(t, c.harness).Funcs
		has := func(name string) bool {
			return slices.ContainsFunc(funcs, func(f *ir.Func) bool { return strings.HasPrefix(f.Name, name) })
		}
		if !has(c.present) || has(c.absent) {
			t.Errorf("%s: want %s and not %s", c.harness, c.present, c.absent)
		}
	}
}

func TestOnlyTheLibraryMayWrap(t *testing.T) {
	program, seen := corpusProgram(t, "ProveNumberPackages"), map[bool]bool{}
	for _, f := range program.Funcs {
		for _, block := range f.Blocks {
			for _, instr := range block.Instrs {
				if instr.Op == ir.OpMul {
					wraps := instr.Index == ir.Wraps
					if seen[wraps] = true; wraps == strings.Contains(program.Where(instr.Pos), "corpus") {
						t.Errorf("%s: wraps is %v", program.Where(instr.Pos), wraps)
					}
				}
			}
		}
	}
	if len(seen) != 2 {
		t.Errorf("saw only %v", seen)
	}
}

func TestMainRunsEveryInitialiser(t *testing.T) {
	source := "package main\nvar _ = say(1)\nfunc say(n int) int { print(n); return n }\nfunc init() { say(2) }\nfunc main() { say(3) }"
	if got := interpret(t, must(lower.Main("a.go", []byte(source)))(t)); got.End != replay.Finished || got.Output != "123" {
		t.Errorf("%s: printed %q", got.End, got.Output)
	}
	for _, bad := range []string{"package main\nfunc main() { x }", "package main\nimport \"os\"\nfunc main() { os.Exit(1) }", "package main", "func"} {
		if _, err := lower.Main("a.go", []byte(bad)); err == nil {
			t.Errorf("%q was lowered", bad)
		}
	}
}
