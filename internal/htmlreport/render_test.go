package htmlreport

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// sample returns a small bundle that has the given word wherever a user's text can be.
func sample(word string) (*bundle.Report, fstest.MapFS) {
	id := bundle.HarnessID{Package: "m" + word, Harness: "ProveSum" + word}
	evidence := bundle.Evidence{Witness: "w.json", Trace: "t.json", Queries: []bundle.Query{{File: "q " + word}}}
	r := &bundle.Report{
		Status:    bundle.Failed,
		Setup:     bundle.Setup{Target: bundle.Target{Module: word}},
		Harnesses: []bundle.Harness{{HarnessID: id, Lines: "lines.json", Inputs: []verdict.Range{{Name: word, Values: "0..7"}}}},
		Obligations: []bundle.Obligation{
			{HarnessID: id, Name: "no_trap", Kind: verdict.Assertion, Status: verdict.Proved},
			{HarnessID: id, Name: "exact" + word, Kind: verdict.Assertion, Status: verdict.Refuted, Reason: word, Where: "m/a.go:3", Evidence: evidence},
		},
		Mutants: []bundle.Mutant{{
			Name: word, Status: bundle.Killed, HarnessID: id, Obligation: word, Mistake: word,
			Changes: "m/a.go", Source: "mutant.go", Diff: "diff", Control: "t.json", Evidence: evidence,
		}},
		ClaimDetails: []bundle.Claim{{Standing: bundle.Unproved, Declaration: bundle.Declaration{Name: word, Assumptions: []string{"a fair sea" + word}}}},
		Sources:      map[string]bundle.Source{"m/a.go": {Path: "a.go" + word, File: "a.go"}},
	}
	return r, fstest.MapFS{
		"a.go":       {Data: []byte("\ufeffpackage m\r\nfunc Sum(a, b int) int {\r\n\treturn a * b\r\n}\r\nfunc Idle() { println() } // " + word)},
		"mutant.go":  {Data: []byte("package m\nfunc Sum(a, b int) int {\n\treturn a / b\n}\n")},
		"diff":       {Data: []byte("--- a.go\n+++ a.go\n@@ -3 +3 @@\n-old\n+new" + word)},
		"lines.json": {Data: []byte(`{"m/a.go": [-1, 3, 99], "elsewhere.go": [1]}`)},
		"w.json":     {Data: witness.Encode(&witness.Witness{Harness: id.Harness, Inputs: []witness.Input{{Name: word, Int: "4242"}}})},
		"t.json": {Data: bundle.JSON(replay.Outcome{
			Violated: []replay.Violation{{Name: word, Detail: "1 byte of 3 differs" + word, Stack: []string{word, word}}},
			Trace:    []replay.Step{{File: "m/a.go", Line: 3, Event: word}, {File: "m/a.go", Line: 99, Func: word}, {File: word, Line: -1}},
		})},
	}
}

func render(t *testing.T, word string) string {
	t.Helper()
	page, err := Render(sample(word))
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := Render(sample(word)); !bytes.Equal(page, again) {
		t.Error("two renderings differ")
	}
	return string(page)
}

func TestPageShowsTheEvidence(t *testing.T) {
	page := render(t, "")
	for _, want := range []string{
		"<li>a fair sea</li>",
		`<td class="refuted"><a href="#o1">refuted</a>`,
		"<dd>0..7</dd>", "<dd>4242</dd>", "1 byte of 3 differs",
		`<div class="removed">-old</div>`, `<div class="dim">--- a.go</div>`,
		`"in0">return a * b`, `"in0">return a / b`, // each trace shows the source that it ran on
		"<div id=\"s0-3\" class=\"reached\">\treturn a * b</div>",
		"1 of 2 functions", "Not reached: Idle.",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if n := strings.Count(page, ` id="`+link[1]+`"`); n != 1 {
			t.Errorf("#%s has %d targets", link[1], n)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	page := render(t, "\"><script>\u202e?#")
	for _, raw := range []string{"<script", "\u202e"} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
	if want := `href="./q%20%22%3E%3Cscript%3E%E2%80%AE%3F%23"`; !strings.Contains(page, want) {
		t.Errorf("the page lacks %s", want)
	}
}

func TestMissingFileIsAnError(t *testing.T) {
	_, all := sample("")
	for name := range all {
		r, files := sample("")
		delete(files, name)
		if _, err := Render(r, files); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("without %s: %v", name, err)
		}
	}
}
