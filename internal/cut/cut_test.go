package cut_test

import (
	"os"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/cut"
	"github.com/checkrelay/checkrelay/internal/load"
)

const folder = "internal/cut/testdata/sample"

func TestCuts(t *testing.T) {
	workspace, err := load.Load(t.Context(), load.Config{}, "./testdata/sample")
	if err != nil {
		t.Fatal(err)
	}
	h := workspace.Harnesses[0]
	source, err := os.ReadFile(h.File)
	if err != nil {
		t.Fatal(err)
	}
	spec := cut.Spec{Packages: []string{folder}, IO: []string{folder + ".Disk.Read"}, Functions: map[string]string{"step": folder + ".Step"}}

	report, err := cut.Check(workspace, h, spec)
	if err != nil || len(report.Breaches) > 0 {
		t.Fatalf("the sample itself: %+v, %v", report, err)
	}
	if c := report.Cuts[0]; !c.LoopFree || c.MaxIOCalls != 1 || len(c.Functions) != 3 || len(c.IOCalls) != 2 {
		t.Errorf("the sample's cut is %+v", c)
	}

	for name, c := range map[string]struct{ inside, outside, want string }{
		"loop":                {"for range 3 {}", "", "has a loop"},
		"goto":                {"again: if !twice { twice = true; goto again }", "", "has a loop"},
		"loop in a helper":    {"spin()", "func spin() { for range 3 {} }", "has a loop"},
		"recursion":           {"Step(d, true)", "", "has a loop"},
		"second call":         {"d.Read()", "", "2 I/O calls"},
		"second in a helper":  {"fetch(d)", "", "2 I/O calls"},
		"second deferred":     {"defer d.Read()", "", "2 I/O calls"},
		"second in a generic": {"get(d)", "func get[D Disk](d D) { d.Read() }", "2 I/O calls"},
		"dynamic call":        {"hook()", "var hook func()", "cannot be followed"},
		"call elsewhere":      {"", "func Peek(d Disk) { d.Read() }", "outside the cuts"},
		"in a method":         {"", "type t struct{ Disk }; func (x *t) peek() { x.Read() }", "outside the cuts"},
		"in a generic":        {"", "func Peek[D Disk](d D) { d.Read() }", "outside the cuts"},
		"in an initialiser":   {"", "var disk Disk; var Peek = func() int { return disk.Read() }", "outside the cuts"},
		"in init":             {"", "var disk Disk; func init() { disk.Read() }", "outside the cuts"},
		"shared helper":       {"", "func Peek(d Disk) { fetch(d) }", "outside the cuts"},
		"method value":        {"", "func Peek(d Disk) func() int { return d.Read }", "outside the cuts"},
		"other interface":     {"", "func Peek(d interface{ Read() int }) { d.Read() }", "outside the cuts"},
		"escaping helper":     {"Saved = fetch", "var Saved func(Disk) int", "outside the cuts"},
		"escaping closure":    {"Saved = func() { d.Read() }", "var Saved func()", "outside the cuts"},
	} {
		t.Run(name, func(t *testing.T) {
			text := strings.NewReplacer("// in the cut", c.inside, "// outside the cut", c.outside).Replace(string(source))
			changed, err := workspace.Replace(h.File, []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			report, err := cut.Check(changed, h, spec)
			if err != nil || !strings.Contains(strings.Join(report.Breaches, "\n"), c.want) {
				t.Errorf("got %+v and %v, want a breach that says %q", report, err, c.want)
			}
		})
	}

	spec.IO = []string{folder + ".Disk.Write"}
	if _, err := cut.Check(workspace, h, spec); err == nil {
		t.Error("an I/O method that does not exist was accepted")
	}
}
