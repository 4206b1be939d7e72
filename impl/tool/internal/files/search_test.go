package files

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func (f findings) places() string {
	places := f.Files
	for _, m := range f.Matches {
		places = append(places, fmt.Sprint(m.Path, ":", m.Line))
	}
	return strings.Join(places, " ")
}

func TestSearchSelects(t *testing.T) {
	s := newSite(t, "a.go = Alpha\nbeta(1)\n", "src/b.go = \uFEFFalpha\r\nbeta\r\n", "src/deep/c.ts = ПРИВЕТ alpha", ".hidden = beta", "z => src")
	for _, c := range []struct {
		args searchArgs
		want string
	}{
		{searchArgs{Pattern: "alpha"}, "src/b.go:1 src/deep/c.ts:1"},
		{searchArgs{Pattern: "^alpha$", IgnoreCase: true}, "a.go:1 src/b.go:1"},
		{searchArgs{Pattern: "привет", IgnoreCase: true}, "src/deep/c.ts:1"},
		{searchArgs{Pattern: "beta(", Literal: true}, "a.go:2"},
		{searchArgs{Pattern: "beta$"}, ".hidden:1 src/b.go:2"},
		{searchArgs{Pattern: "beta", Glob: "!*.go"}, ".hidden:1"},
		{searchArgs{Pattern: "beta", Path: "src/b.go"}, "src/b.go:2"},
		{searchArgs{Pattern: "beta", Path: "z/"}, "src/b.go:2"},
		{searchArgs{Pattern: "^$"}, ""},
		{searchArgs{Glob: "*.go"}, "a.go src/b.go"},
		{searchArgs{Glob: "**/*.{ts,go}"}, "a.go src/b.go src/deep/c.ts"},
		{searchArgs{Glob: "./*.go"}, "a.go"},
		{searchArgs{Glob: filepath.ToSlash(s.root) + "/*.go"}, "a.go"},
		{searchArgs{Glob: "src/"}, "src/b.go src/deep/c.ts"},
		{searchArgs{Glob: "deep/*", Path: "src"}, "src/deep/c.ts"},
		{searchArgs{Glob: "src/deep/*", Path: "src"}, "src/deep/c.ts"},
	} {
		if got, err := s.search(c.args); err != nil || got.places() != c.want || got.StoppedEarly {
			t.Errorf("%+v: got %q, %v; want %q", c.args, got.places(), err, c.want)
		}
	}
}

func TestSearchHonoursGitignore(t *testing.T) {
	s := newSite(t, ".gitignore = \uFEFF*.log  \r\n# a.txt\r\n\r\n!keep.log\r\n/top.txt\r\nbuild/\r\n{a,b}.txt\r\n\\#n.txt\r\ngen/**\r\n!gen/keep.txt\r\n[\r\n",
		"a.log", "keep.log", "top.txt", "a.txt", "{a,b}.txt", "#n.txt", "build/x.log", "gen/x.txt", "gen/keep.txt",
		"sub/.gitignore = !b.log\n/c.txt", "sub/a.log", "sub/b.log", "sub/c.txt", "sub/top.txt", "sub/build", "sub/d/c.txt")
	for path, want := range map[string]string{
		".":     "a.txt gen/keep.txt keep.log sub/b.log sub/build sub/d/c.txt sub/top.txt",
		"sub":   "sub/b.log sub/build sub/d/c.txt sub/top.txt",
		"build": "build/x.log",
		"a.log": "a.log",
	} {
		if got, err := s.search(searchArgs{Glob: "!.gitignore", Path: path}); err != nil || got.places() != want {
			t.Errorf("in %s: got %q, %v; want %q", path, got.places(), err, want)
		}
	}
}

func TestSearchShowsContextWindowsAndProblems(t *testing.T) {
	s := newSite(t, "a = 1\r\n2\r\nneedle \xfc\r\n4", "bin = needle\x00", "gone => nowhere", "utf16 = \xff\xfen\x00",
		"long = "+strings.Repeat("語", 1<<19)+"needle"+strings.Repeat("語", 1<<19))
	got, err := s.search(searchArgs{Pattern: "needle", Context: 2})
	must(t, err)
	want := []match{
		{Path: "a", Line: 3, Text: "needle \uFFFD", Before: []string{"1", "2"}, After: []string{"4"}},
		{Path: "long", Line: 1, Column: 3<<19 + 1, Text: "…" + strings.Repeat("語", 34) + "needle" + strings.Repeat("語", 98) + "…"},
	}
	if diff := cmp.Diff(want, got.Matches); diff != "" {
		t.Error(diff)
	}
	if got.BinaryFiles != 1 || got.UnreadableCount != 2 || got.Unreadable[0].Path != "gone" || !strings.Contains(got.Unreadable[1].Reason, "UTF-16") {
		t.Errorf("skipped %d binary files and %+v", got.BinaryFiles, got.Unreadable)
	}
}

func TestSearchKeepsOrderAndSaysWhenItStops(t *testing.T) {
	var entries, places []string
	for i := range 700 {
		name := fmt.Sprintf("d%d/f%03d", i/100, i)
		entries, places = append(entries, name+" = x\nx\n"), append(places, name+":1", name+":2")
	}
	s := newSite(t, entries...)
	for _, limit := range []int{1, 2 * batchFiles, 1399, 1400} {
		got, err := s.search(searchArgs{Pattern: "x", Limit: limit})
		if err != nil || got.places() != strings.Join(places[:limit], " ") || got.StoppedEarly != (limit < 1400) {
			t.Errorf("limit %d: %d matches, stopped early %v, %v", limit, len(got.Matches), got.StoppedEarly, err)
		}
	}
	if got, _ := s.search(searchArgs{Glob: "f*"}); len(got.Files) != defaultResults || !got.StoppedEarly {
		t.Errorf("%d files, stopped early %v", len(got.Files), got.StoppedEarly)
	}
}

func TestLargestAnswerIsStillJSON(t *testing.T) {
	s := newSite(t, "f = "+strings.Repeat(strings.Repeat("\x01", 399)+"\n", 2000))
	if got, err := s.search(searchArgs{Pattern: ".", Limit: maxResults}); err != nil || len(got.Matches) != maxAnswerBytes/400 || !got.StoppedEarly {
		t.Errorf("%d matches, stopped early %v, %v", len(got.Matches), got.StoppedEarly, err)
	}
}

func TestBadSearches(t *testing.T) {
	s := newSite(t)
	for mention, args := range map[string]searchArgs{
		"neither":           {},
		"missing closing )": {Pattern: "a(", IgnoreCase: true},
		"look-around":       {Pattern: "(?<=a)b"},
		"line end":          {Pattern: "a\nb", Literal: true},
		"4096":              {Pattern: strings.Repeat("a", 5000)},
		`".."`:              {Glob: "../**"},
		"unclosed":          {Glob: "[a"},
		"too many":          {Glob: strings.Repeat("{a,b}", 40)},
		"context":           {Pattern: "a", Context: 51},
		"limit":             {Pattern: "a", Limit: -1},
	} {
		_, err := s.search(args)
		wantFault(t, err, fault.InvalidArgs, mention)
	}
}
