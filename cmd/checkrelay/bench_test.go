package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

// Each benchmark times whole commands, and reports their ratio to a yardstick
// that it times in the same run. Give it -benchtime=3x or the like.

// freshHarness is all that a new user writes.
const freshHarness = `package m

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func ProveMidpoint(p *prove.P) {
	lo, hi := prove.Any[int32](p, "lo"), prove.Any[int32](p, "hi")
	p.Assume(0 <= lo && lo <= hi)
	mid := lo + (hi-lo)/2
	p.Assert("in_range", lo <= mid && mid <= hi)
}

func TestMidpoint(t *testing.T) { prove.Check(t, ProveMidpoint) }
`

// A shell runs programs in one folder, and fails the test if one does.
type shell struct {
	testing.TB
	dir string
	env []string
}

func (s shell) run(program string, args ...string) (output string, took time.Duration) {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	started := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out), time.Since(started)
}

func (s shell) time(program string, args ...string) time.Duration {
	s.Helper()
	_, took := s.run(program, args...)
	return took
}

func (s shell) write(name, text string) {
	s.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666); err != nil {
		s.Fatal(err)
	}
}

func buildChecker(t testing.TB) string {
	testenv.Tool(t, "z3")
	program := filepath.Join(t.TempDir(), "checkrelay.exe")
	shell{TB: t}.run("go", "build", "-o", program, ".")
	return program
}

// baseline times bare Z3 on two queries, 29 times each, with a process for each.
func baseline(b *testing.B) (total time.Duration) {
	for range 29 {
		for _, query := range []string{"baseline/read.smt2", "baseline/write.smt2"} {
			total += shell{TB: b}.time("z3", testenv.Data(b, query))
		}
	}
	return total
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

// eachSystem runs a sub-benchmark for each folder of obligations, with Go's build cache warm.
func eachSystem(b *testing.B, measure func(b *testing.B, checker, packages string)) {
	checker := buildChecker(b)
	systems, err := os.ReadDir("../../obligations")
	if err != nil {
		b.Fatal(err)
	}
	for _, system := range systems {
		if system.IsDir() && system.Name() != "internal" {
			b.Run(system.Name(), func(b *testing.B) {
				packages := "./obligations/" + system.Name() + "/..."
				shell{TB: b, dir: "../.."}.run(checker, "list", packages)
				measure(b, checker, packages)
			})
		}
	}
}

// BenchmarkSystem checks each folder of obligations, with its mutants and a bundle.
func BenchmarkSystem(b *testing.B) {
	eachSystem(b, func(b *testing.B, checker, packages string) {
		var check, bare time.Duration
		for b.Loop() {
			bare += baseline(b)
			check += shell{TB: b, dir: "../.."}.time(checker, "check", "--no-cache", "--output", b.TempDir(), packages)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(check.Seconds()/float64(b.N), "s/check")
		b.ReportMetric(ratio(check, bare), "x-bare-z3")
	})
}

// BenchmarkEverything runs "make check" twice, with a cache of results that starts empty.
func BenchmarkEverything(b *testing.B) {
	testenv.Tool(b, "z3")
	testenv.Tool(b, "make")
	shell{TB: b, dir: "../.."}.run("go", "build", "-o", ".tools/", "./cmd/checkrelay")
	shell{TB: b, dir: "../.."}.run(filepath.Join(".tools", "checkrelay"), "list")
	var first, second, bare time.Duration
	for b.Loop() {
		root := shell{b, "../..", []string{"CHECKRELAY_CACHE=" + b.TempDir()}}
		bare += baseline(b)
		first += root.time("make", "check", "BUNDLE="+b.TempDir())
		second += root.time("make", "check", "BUNDLE="+b.TempDir())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first.Seconds()/float64(b.N), "s/first")
	b.ReportMetric(ratio(first, bare), "first-x-bare-z3")
	b.ReportMetric(ratio(second, first), "cached-x-first")
}

// BenchmarkFreshModule proves one small harness, against testing it.
func BenchmarkFreshModule(b *testing.B) {
	checker := buildChecker(b)
	module := shell{b, b.TempDir(), offlineGoEnv(b)}
	if err := makeModule(module.dir); err != nil {
		b.Fatal(err)
	}
	module.write("m_test.go", freshHarness)
	module.run("go", "test", "-count=1", ".")
	module.run(checker, "list")
	var check, test time.Duration
	for b.Loop() {
		test += module.time("go", "test", "-count=1", ".")
		check += module.time(checker, "check", "--no-cache", ".")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(check.Seconds()/float64(b.N), "s/check")
	b.ReportMetric(ratio(check, test), "x-go-test")
}
