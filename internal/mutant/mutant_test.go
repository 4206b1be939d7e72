package mutant

import (
	"strings"
	"testing"
	"testing/fstest"
)

const definition = `mistake = "Adds."
file = "./a/a.go"
anchor = '''x := 1
y := 2'''
replacement = '''x := 2
y := 1'''
package = "a"
harness = "ProveA"
obligation = "ok"
`

func windows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
func unix(text string) string    { return text }

func readOne(t *testing.T, text string) Mutant {
	t.Helper()
	mutants, err := ReadAll(fstest.MapFS{
		"mutants/README.md":          {},
		"mutants/testdata/notes.txt": {},
		"mutants/m/mutant.toml":      {Data: []byte(text)},
	})
	if err != nil || len(mutants) != 1 {
		t.Fatalf("ReadAll = %v, %v", mutants, err)
	}
	return mutants[0]
}

func TestLineEndingsAndBOM(t *testing.T) {
	for _, savedDefinition := range []func(string) string{unix, windows} {
		for _, savedSource := range []func(string) string{unix, windows} {
			m := readOne(t, savedDefinition(definition))
			if m.Err != nil || m.File != "a/a.go" {
				t.Fatalf("File = %q, Err = %v", m.File, m.Err)
			}
			got, err := m.Apply([]byte(savedSource("// é\n\nx := 1\ny := 2\nz\n")))
			if want := savedSource("// é\n\nx := 2\ny := 1\nz\n"); err != nil || string(got) != want {
				t.Errorf("Apply = %q, %v; want %q", got, err, want)
			}
		}
	}
}

func TestBadDefinitions(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"obligation =", "obligaton =", `mutant.toml:9: unknown key "obligaton"`},
		{`harness = "ProveA"`, "", "no value for harness"},
		{"replacement = '''x := 2\ny := 1'''", "", "no value for replacement"},
		{"x := 2\ny := 1", "x := 1\ny := 2", "the same as the anchor"},
		{`"ok"`, "7", "mutant.toml:9:"},
		{`"Adds."`, `"Adds.`, "mutant.toml:1:"},
		{"./a/a.go", "../a.go", "not a path from the module's root"},
		{"./a/a.go", "/a.go", "not a path from the module's root"},
		{"./a/a.go", `a\\a.go`, "with forward slashes"},
		{"Adds.", strings.Repeat("x", 1<<20), "over the limit"},
	} {
		m := readOne(t, strings.Replace(definition, c.old, c.new, 1))
		if m.Err == nil || !strings.Contains(m.Err.Error(), c.want) {
			t.Errorf("with %.20q: Err = %v, want %q", c.new, m.Err, c.want)
		}
	}
}

func TestWitnessWithoutDefinition(t *testing.T) {
	mutants, err := ReadAll(fstest.MapFS{"mutants/m/witness.json": {}})
	if err != nil || len(mutants) != 1 || mutants[0].Err == nil {
		t.Errorf("ReadAll = %v, %v; want one invalid mutant", mutants, err)
	}
}

func TestAnchorOccursOnce(t *testing.T) {
	d := Definition{File: "a.go", Anchor: "aa", Replacement: new("")}
	for source, want := range map[string]string{"a": "stale anchor", "aaa": "ambiguous", "aa\n\naa": "line 1 and again at line 3"} {
		if _, err := d.Apply([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Apply(%q) = %v, want %q", source, err, want)
		}
	}
}
