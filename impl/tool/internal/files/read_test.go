package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

func TestReadRanges(t *testing.T) {
	const text = "\uFEFFone\r\ntwo\n\nfour"
	s := newSite(t, "f = "+text, "empty")
	for _, c := range []struct {
		offset, limit int
		text          string
		next          int
	}{
		{0, 0, text, 0},
		{1, 1, "\uFEFFone\r\n", 2},
		{2, 2, "two\n\n", 4},
		{4, math.MaxInt32, "four", 0},
		{5, 0, "", 0},
	} {
		got, err := s.read(readArgs{Path: "f", Offset: c.offset, Limit: c.limit})
		must(t, err)
		if got.Text != c.text || got.NextOffset != c.next || got.TotalLines != 4 || got.Version != document.VersionOf([]byte(text)).String() {
			t.Errorf("offset %d, limit %d: got %+v", c.offset, c.limit, got)
		}
	}
	if got, err := s.read(readArgs{Path: "empty"}); err != nil || got.TotalLines != 0 || got.Note != "" {
		t.Errorf("an empty file gave %+v, %v", got, err)
	}
	_, err := s.read(readArgs{Path: "f", Offset: -1})
	wantFault(t, err, fault.InvalidArgs, "negative")
}

func TestLargeFileGivesABoundedPage(t *testing.T) {
	s := newSite(t, "lines = "+strings.Repeat(strings.Repeat("x", 1023)+"\n", 6<<10), "line = "+strings.Repeat("語", 2<<20))
	got, err := s.read(readArgs{Path: "lines"})
	if err != nil || len(got.Text) != maxPageBytes || got.NextOffset != 65 || got.TotalLines != 6<<10 {
		t.Errorf("got %d bytes of %d lines, next %d, %v", len(got.Text), got.TotalLines, got.NextOffset, err)
	}
	got, err = s.read(readArgs{Path: "line"})
	if err != nil || got.Text != strings.Repeat("語", maxPageBytes/3) || !got.Truncated || got.NextOffset != 0 {
		t.Errorf("got %d bytes, truncated %v, next %d, %v", len(got.Text), got.Truncated, got.NextOffset, err)
	}
	_, err = s.read(readArgs{Path: "line", SkipBytes: 1})
	wantFault(t, err, fault.InvalidArgs, "inside a character")
}

func TestPagesJoinToTheFile(t *testing.T) {
	testenv.Property(t, 60, func(t *rapid.T) {
		var file strings.Builder
		for range rapid.IntRange(0, 6).Draw(t, "pieces") {
			count := rapid.SampledFrom([]int{1, 2, maxPageBytes / 3, maxPageBytes - 1, maxPageBytes}).Draw(t, "count")
			file.WriteString(strings.Repeat(rapid.SampledFrom([]string{"x", "語"}).Draw(t, "letter"), count))
			file.WriteString(rapid.SampledFrom([]string{"", "\n", "\r\n", "\n\n"}).Draw(t, "end"))
		}
		limit := rapid.IntRange(1, 4).Draw(t, "limit")
		var joined strings.Builder
		for first, skip := 1, 0; first != 0; {
			p, result := page{first: first, limit: limit, skip: skip}, readResult{}
			_, err := p.readFile(t.Context(), strings.NewReader(file.String()))
			if err := errors.Join(err, p.describe(&result)); err != nil || len(result.Text) > maxPageBytes {
				t.Fatalf("a page of %d bytes: %v", len(result.Text), err)
			}
			joined.WriteString(result.Text)
			if !result.Truncated {
				first, skip = result.NextOffset, 0
			} else if skip += len(result.Text); !strings.HasSuffix(result.Note, fmt.Sprint("skip_bytes ", skip)) {
				t.Fatalf("after %d bytes the note is %q", skip, result.Note)
			}
		}
		if joined.String() != file.String() {
			t.Fatalf("the pages have %d bytes, and the file %d", joined.Len(), file.Len())
		}
	})
}

func TestWhatIsNotTextIsNamed(t *testing.T) {
	s := newSite(t, "binary = \x7fELF\x00", "latin1 = ok\n\xfc\n", "utf16 = \xff\xfeh\x00", "late = "+strings.Repeat("x", 9000)+"\x00")
	for name, mention := range map[string]string{"binary": "binary", "latin1": "not UTF-8 text: see line 2", "utf16": "UTF-16", "late": "binary"} {
		_, err := s.read(readArgs{Path: name})
		wantFault(t, err, fault.InvalidArgs, mention)
	}
}

func TestFolderIsListedInPages(t *testing.T) {
	s := newSite(t, "a", "d/x", "e => d", "gone => nowhere", "l => a")
	got, err := s.read(readArgs{Path: "."})
	must(t, err)
	want := "a\nd/\ne/\ngone\t(cannot be opened: \"gone\" does not resolve: it is a link that dangles or loops)\nl\n"
	if !got.Folder || got.Text != want {
		t.Errorf("got %+v", got)
	}
	if got, _ := s.read(readArgs{Path: "./", Offset: 2, Limit: 2}); got.Text != "d/\ne/\n" || got.NextOffset != 4 || got.TotalLines != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestMissOffersTheExactName(t *testing.T) {
	const shot = "pics/Shot 9.41\u202fAM.txt"
	s := newSite(t, "..notes = dots", shot, "pics/Shot 9.41_AM.txt", "src/main.go", "docs/", "README.md")
	if got, err := s.read(readArgs{Path: "..notes"}); err != nil || got.Text != "dots" {
		t.Errorf("got %+v, %v", got, err)
	}
	for asked, want := range map[string]string{"pics/Shot 9.41 AM.txt": shot, "scr/main.go": "src/main.go", "doc/x/y": "docs", "readme": "README.md"} {
		_, err := s.read(readArgs{Path: asked})
		failure, ok := errors.AsType[*fault.Error](err)
		if !ok || failure.Code != fault.PathNotFound || slices.Index(failure.Nearby, want) != 0 {
			t.Errorf("%q: got %v, want %q first", asked, err, want)
		}
	}
}

func TestEverySpellingIsOneAddress(t *testing.T) {
	top := testtree.Make(t, "site/d/f = in", "site2/f = out", "alias => site")
	s := openSite(t, top+"/alias", trustWrites)
	for _, asked := range []string{"d/f", "./d/f", top + "/site/d/f", top + "/alias/d/f", top + "/site2/../site/d/f"} {
		if got, err := s.read(readArgs{Path: asked}); err != nil || got.Path != "d/f" || got.Text != "in" {
			t.Errorf("%q: got %+v, %v", asked, got, err)
		}
	}
	_, err := s.read(readArgs{Path: top + "/site2/f"})
	wantFault(t, err, fault.GateDenied, "exec")
}

// Every protected name and byte below holds the word ZQX, which no question does.
func TestNoToolShowsWhatIsProtected(t *testing.T) {
	top := testtree.Make(t,
		"ZQXoutside/f = ZQX x", "site/open/f = x", "site/.env.ZQX = ZQX x", "site/open/ZQX.PEM = ZQX x", "site/.git/ZQX = ZQX x",
		"site/ZQXsecret/.toolgate/rules.toml = confidential = true", "site/ZQXsecret/f = ZQX x", "site/ZQXsecret/gone => nowhere",
		"site/ZQXgarbled/.toolgate/rules.toml = ZQX = 1", "site/ZQXgarbled/f = ZQX x",
		"site/open/l1 => ../ZQXsecret/f", "site/open/l2 => ../ZQXsecret", "site/open/l3 => ../.env.ZQX", "site/open/l4 => ../.git",
		"site/open/l5 => ../../ZQXoutside", "site/open/l6 => ../ZQXgarbled", "site/open/.gitignore => ../ZQXsecret/f", "way => site")
	s := openSite(t, top+"/site", trustWrites)
	ask := func(path string) (errs []error) {
		var answers []any
		keep := func(answer any, err error) { answers, errs = append(answers, answer), append(errs, err) }
		keep(s.read(readArgs{Path: path}))
		keep(s.search(searchArgs{Path: path, Pattern: "x", Context: 2}))
		keep(s.search(searchArgs{Path: path, Glob: "*"}))
		keep(s.edit(editArgs{Path: path, Old: "x", New: "xx"}))
		if shown, _ := json.Marshal([]any{answers, errs}); strings.Contains(strings.ToUpper(string(shown)), "ZQX") {
			t.Errorf("%q showed %s", path, shown)
		}
		return errs
	}
	for _, path := range []string{".", "open", "missing", "open/missing", "QXsecret/f", "env"} {
		ask(path)
	}
	for link := 1; link <= 6; link++ {
		for _, below := range []string{"", "/f", "/missing", "/gone"} {
			for _, from := range []string{"", top + "/site/", top + "/way/"} {
				path := fmt.Sprint(from, "open/l", link, below)
				errs := ask(path)
				_, err := s.edit(editArgs{Path: path, New: "made"})
				for _, err := range append(errs, err) {
					wantFault(t, err, fault.GateDenied, "")
				}
			}
		}
	}
}
