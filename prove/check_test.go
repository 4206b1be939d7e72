package prove_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

// recorder is a test whose failures are only written down.
type recorder struct {
	testing.TB
	errors, logs string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors += fmt.Sprintf(format, args...) + "\n"
}
func (r *recorder) Logf(format string, args ...any) { r.logs += fmt.Sprintf(format, args...) + "\n" }

func check(t *testing.T, harness func(*prove.P)) *recorder {
	r := &recorder{TB: t}
	prove.Check(r, harness)
	return r
}

func expect(t *testing.T, got string, wants ...string) {
	t.Helper()
	if len(wants) == 0 && got != "" {
		t.Errorf("unexpected output:\n%s", got)
	}
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("output lacks %q:\n%s", want, got)
		}
	}
}

func TestCheck(t *testing.T) {
	swallow := func() { _ = recover() }
	for _, c := range []struct {
		name    string
		harness func(*prove.P)
		want    []string
	}{
		{"no inputs", func(p *prove.P) { p.Assert("true", true) }, nil},
		{"inputs keep to their ranges", func(p *prove.P) {
			p.Suggest("", "long token")
			lo := p.Int("lo", -20, 20)
			n := p.Int("n", lo, 20)
			b, s := p.Bytes("b", 3, 23+n), p.String("s", 2, 5)
			p.Assert("int", lo <= n && n <= 20)
			p.Assert("bytes", 3 <= len(b) && len(b) <= 23+n && cap(b) == len(b))
			p.Assert("string", 2 <= len(s) && len(s) <= 5)
			p.Assert("not_nil", p.Bytes("empty", 0, 0) != nil)
		}, nil},
		{"shrinks to the edge", func(p *prove.P) {
			p.Assert("small", p.Int("n", 0, 1<<30) < 1234)
		}, []string{"check_test.go:", "small is violated", "n = 1234\n", "-rapid.seed=0"}},
		{"extremes", func(p *prove.P) {
			a, b := prove.Any[int8](p, "n"), prove.Any[uint64](p, "n")
			p.Assert("never_both", a != math.MinInt8 || b != math.MaxUint64)
		}, []string{"n = -128\n", "n#2 = 18446744073709551615\n"}},
		{"equal inputs", func(p *prove.P) {
			a, b := prove.Any[int64](p, "a"), prove.Any[int64](p, "b")
			p.Assert("distinct", a != b || a < 1<<40 || a%4 != 1)
		}, []string{"distinct is violated"}},
		{"a full buffer", func(p *prove.P) {
			b := p.Bytes("b", 0, 2048)
			p.Assert("tame", len(b) < 2048 || b[2047] == 0)
		}, []string{"(2048 bytes)"}},
		{"tokens", func(p *prove.P) {
			p.Suggest("..", "/", "secret", "a")
			p.Assert("safe", !strings.Contains(p.String("path", 0, 32), "/../secret"))
		}, []string{`path = "/../secret"`}},
		{"bytes that differ", func(p *prove.P) {
			p.AssertEqual("same", []byte{1, 2, 3}, []byte{1, 9, 3})
		}, []string{"1 byte of 3 differs; from offset 1 got [02 03], want [09 03]"}},
		{"histories are values", func(p *prove.P) {
			h, b := p.History("h"), []byte{1}
			longer := h.Append(b)
			b[0] = 2
			p.AssertSame("copied", longer, h.Append([]byte{1}))
			p.AssertSame("zero", prove.History{}.Append(nil), prove.History{})
		}, nil},
		{"histories differ", func(p *prove.P) {
			h := p.History("h")
			p.AssertSame("same", h.Append([]byte{7}), h)
		}, []string{"got length 1, want 0"}},
		{"obligations are independent", func(p *prove.P) {
			p.Assert("first", false)
			p.Unreachable("second")
		}, []string{"first is violated", "second is violated"}},
		{"a panic", func(p *prove.P) {
			_ = make([]int, 3)[p.Int("i", 0, 9)]
		}, []string{"check_test.go:", "no_trap is violated", "index out of range [3]"}},
		{"an empty range cannot be recovered", func(p *prove.P) {
			defer swallow()
			p.Int("n", 1, 0)
		}, []string{`no_trap is violated: the range 1..0 of "n" is empty`}},
		{"a negative length", func(p *prove.P) { p.Bytes("b", -1, 0) }, []string{"no_trap is violated"}},
		{"a discard cannot be recovered", func(p *prove.P) {
			b := p.Bool("b")
			defer func() { p.Assert("deferred", b) }()
			func() {
				defer swallow()
				p.Assume(b)
			}()
			p.Assert("assumed", b)
		}, nil},
		{"a discard excuses nothing", func(p *prove.P) {
			p.Assert("early", false)
			p.Assume(false)
		}, []string{"early is violated"}},
		{"too few cases", func(p *prove.P) {
			p.Assume(prove.Any[uint32](p, "n") == 0x12345678)
		}, []string{"only 0 of", "the assumption at check_test.go:"}},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, check(t, c.harness).errors, c.want...) })
	}
}

var needleIsFixed bool

func needle(p *prove.P) {
	n := p.Int("n", 0, math.MaxInt32)
	p.Assert("no_needle", needleIsFixed || n != 0x1badcafe)
}

func TestSavedWitness(t *testing.T) {
	const file = `{"format": 1, "harness": "needle", "obligation": "no_needle", "inputs": [{"name": "n", "int": "464374526"}]}`
	t.Chdir(t.TempDir())
	save := func(text string) {
		dir := filepath.Join("testdata", "prove", "needle")
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "w.json"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	needleIsFixed = false
	expect(t, check(t, needle).errors)
	save(file)
	expect(t, check(t, needle).errors, "w.json: the witness still fails", "n = 464374526")
	needleIsFixed = true
	expect(t, check(t, needle).errors)

	save(strings.Replace(file, "464374526", "-1", 1))
	stale := check(t, needle)
	expect(t, stale.errors)
	expect(t, stale.logs, "no longer applies", `input "n" cannot be -1`)
	save(strings.Replace(file, `"needle"`, `"other"`, 1))
	expect(t, check(t, needle).errors, `the witness is for "other"`)
	save(file[1:])
	expect(t, check(t, needle).errors, "malformed witness")
}
