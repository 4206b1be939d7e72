package bundle

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func written(t *testing.T) string {
	t.Helper()
	var files Draft
	files.Add("a/ir.json", []byte("{}"))
	dir := filepath.Join(t.TempDir(), "bundle")
	if err := Write(dir, passingReport(), []byte("<p>"), &files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestMalformedReports(t *testing.T) {
	for want, change := range map[string]func(*Report){
		`"../secret" is not a path inside`:  func(r *Report) { r.Harnesses[0].IR = "../secret" },
		`"/secret" is not a path inside`:    func(r *Report) { r.Obligations[0].Witness = "/secret" },
		`"C:secret" is not a path inside`:   func(r *Report) { r.Mutants[0].Diff = "C:secret" },
		`"..\\secret" is not a path inside`: func(r *Report) { r.Sources = map[string]Source{"a": {File: `..\secret`}} },
		`"../m" is not a folder inside`:     func(r *Report) { r.Selection.Folders = []string{"../m"} },
		"it has format 2":                   func(r *Report) { r.Format = 2 },
		`"format" is 0`:                     func(r *Report) { r.Format = 0 },
		`is "fine", not one of`:             func(r *Report) { r.Obligations[0].Status = "fine" },
		`obligation "named" of`:             func(r *Report) { r.Obligations[2].Name = "named" },
		`mutant "m" is listed twice`:        func(r *Report) { r.Mutants = append(r.Mutants, r.Mutants[0]) },
		"belongs to no listed harness":      func(r *Report) { r.Harnesses = nil },
		"there is no shard 3/2":             func(r *Report) { r.Shard = Shard{Index: 3, Count: 2} },
	} {
		r, dir := passingReport(), t.TempDir()
		change(r)
		if err := os.WriteFile(filepath.Join(dir, ReportFile), JSON(r), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLinksLeadNowhere(t *testing.T) {
	for _, name := range []string{"a", "a/ir.json"} {
		dir := written(t)
		inside, outside := filepath.Join(dir, name), filepath.Join(dir, "..", "outside")
		if err := os.Rename(inside, outside); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(outside, inside); err != nil {
			t.Skip(err)
		}
		if _, err := os.ReadFile(filepath.Join(dir, "a", "ir.json")); err != nil {
			t.Fatalf("the control cannot follow the link: %v", err)
		}
		f, err := Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		if data, err := f.ReadFile("a/ir.json"); err == nil {
			t.Errorf("read %q through the link %s", data, name)
		}
		f.Close()
	}
}

func TestEachFileIsChecked(t *testing.T) {
	problems := func(dir string) string {
		f, err := Open(dir)
		if err != nil {
			return err.Error()
		}
		defer f.Close()
		_, problems := f.CheckFiles()
		return fmt.Sprint(problems)
	}
	if got := problems(written(t)); got != "[]" {
		t.Fatalf("an untouched bundle has problems: %s", got)
	}
	grow := func(name string) error {
		data, _ := os.ReadFile(name)
		return os.WriteFile(name, append(data, ' '), 0o600)
	}
	for _, name := range []string{"a/ir.json", ReportFile, IndexFile, SumsFile, "a/extra"} {
		for _, damage := range []func(string) error{grow, os.Remove} {
			dir := written(t)
			if damage(filepath.Join(dir, name)) == nil && !strings.Contains(problems(dir), name) {
				t.Errorf("damage to %s gives: %s", name, problems(dir))
			}
		}
	}
}

func TestSegmentsArePortableAndDistinct(t *testing.T) {
	seen := map[string]string{}
	for _, text := range []string{"a", "A", "a/b", "a_b", "a b", "", ".", "..", "nul", "NUL.txt", "é", "è", "a.", strings.Repeat("x", 300)} {
		got := FoldedSegment(text)
		if other, ok := seen[strings.ToLower(got)]; ok || len(got) > 80 || unportable.MatchString(got) || reserved.MatchString(got) {
			t.Errorf("FoldedSegment(%q) = %q; the same for %q", text, got, other)
		}
		seen[strings.ToLower(got)] = text
	}
}
