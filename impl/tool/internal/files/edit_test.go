package files

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/tool"
)

func TestEditKeepsEveryOtherByte(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct{ name, before, old, new, after string }{
		{"mixed line ends", "p\r\nq\nr\r\n", "r", "R", "p\r\nq\nR\r\n"},
		{"dollars", "a b", "b", "$$ $& $1", "a $$ $& $1"},
		{"not UTF-8", "\xfc a \xfc\n", "a", "b", "\xfc b \xfc\n"},
		{"BOM and no last line end", "\uFEFFa\nb", "a", "c", "\uFEFFc\nb"},
		{"LF sent for CRLF", "a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\nc\r\n"},
		{"LF only in new", "a\r\nb\r\n", "a", "a\nx", "a\r\nx\r\nb\r\n"},
		{"CRLF sent for CRLF", "a\r\nb\r\n", "a\r\nb", "c\r\nd", "c\r\nd\r\n"},
		{"old starts with a line end", "a\r\nb\r\n", "\nb", "", "a\r\n"},
		{"all of it", "a", "a", "", ""},
		{strings.Repeat("n", 240), "a", "a", "b", "b"},
	} {
		must(t, os.WriteFile(s.path(c.name), []byte(c.before), 0o666))
		got, err := s.edit(editArgs{Path: c.name, Old: c.old, New: c.new})
		if after := s.content(c.name); err != nil || after != c.after || got.Version != document.VersionOf([]byte(c.after)).String() {
			t.Errorf("%s: got %q, %v; want %q", c.name, after, err, c.after)
		}
	}
}

func TestRefusedEditChangesNothing(t *testing.T) {
	const text = "one\r\n\ttwo aaa\none\n"
	s := newSite(t, "f = "+text, "d/", "bin = a\x00", "many = "+strings.Repeat("a\n", 1<<16))
	for _, c := range []struct {
		args    editArgs
		code    fault.Code
		mention string
	}{
		{editArgs{Path: "f", Old: "one"}, fault.InvalidArgs, "2 times, at lines 1, 3"},
		{editArgs{Path: "f", Old: "aa"}, fault.InvalidArgs, "2 times, at lines 2, 2"},
		{editArgs{Path: "many", Old: "a"}, fault.InvalidArgs, "65536 times, at lines 1, 2,"},
		{editArgs{Path: "many", Old: "a", New: strings.Repeat("b", 2000), ReplaceAll: true}, fault.InvalidArgs, "64 MiB"},
		{editArgs{Path: "f", Old: "three"}, fault.InvalidArgs, "0 times"},
		{editArgs{Path: "f", Old: "one\n\ttwo"}, fault.InvalidArgs, "line ends"},
		{editArgs{Path: "f", Old: "aaa\rone"}, fault.InvalidArgs, "line ends"},
		{editArgs{Path: "f", Old: "    two"}, fault.InvalidArgs, "line 2 differs only in white space"},
		{editArgs{Path: "f", Old: "two", New: "two"}, fault.InvalidArgs, "the same"},
		{editArgs{Path: "f", Old: "two", Version: strings.Repeat("0", 64)}, fault.VersionConflict, ""},
		{editArgs{Path: "f", New: "x"}, fault.InvalidArgs, "already exists"},
		{editArgs{Path: "f/below", New: "x"}, fault.InvalidArgs, "needs a folder"},
		{editArgs{Path: "g", Old: "x"}, fault.PathNotFound, "nearby"},
		{editArgs{Path: "g", New: "x", Version: strings.Repeat("0", 64)}, fault.VersionConflict, ""},
		{editArgs{Path: ".", New: "x"}, fault.InvalidArgs, "own folder"},
		{editArgs{Path: "new/" + strings.Repeat("n", 480), New: "x"}, fault.InvalidArgs, "255 bytes"},
		{editArgs{Path: "g/", New: "x"}, fault.InvalidArgs, "folder"},
		{editArgs{Path: "d", Old: "x"}, fault.InvalidArgs, "folder"},
		{editArgs{Path: "bin", Old: "a"}, fault.InvalidArgs, "binary"},
		{editArgs{Path: "d/.toolgate/rules.toml", New: "x"}, fault.GateDenied, "reserved"},
	} {
		_, err := s.edit(c.args)
		wantFault(t, err, c.code, c.mention)
	}
	_, err := s.pipeline.Call(t.Context(), tool.Request{Tool: "edit", Args: []byte(`{"path": "f", "old": "two"}`)})
	wantFault(t, err, fault.InvalidArgs, "new")
	if listing, _ := s.read(readArgs{Path: "."}); s.content("f") != text || listing.Text != "bin\nd/\nf\nmany\n" {
		t.Errorf("the folder holds %q, and the file %q", listing.Text, s.content("f"))
	}
}

func TestCreateThenReplaceAll(t *testing.T) {
	s := newSite(t)
	made, err := s.edit(editArgs{Path: "a/b/c.txt", New: "x y x\n"})
	if err != nil || !made.Created || made.Diff != "--- /dev/null\n+++ b/a/b/c.txt\n@@ -0,0 +1,1 @@\n+x y x\n" {
		t.Fatalf("got %+v, %v", made, err)
	}
	got, err := s.edit(editArgs{Path: "a/b/c.txt", Old: "x", New: "xx", ReplaceAll: true, Version: made.Version})
	if err != nil || got.Replacements != 2 || s.content("a/b/c.txt") != "xx y xx\n" {
		t.Errorf("got %+v, %v", got, err)
	}
	got, err = s.edit(editArgs{Path: "big", New: strings.Repeat("line\n", 1<<16)})
	if err != nil || !got.Truncated || len(got.Diff) != maxAnsweredDiffBytes || len(s.content("big")) != 5<<16 {
		t.Errorf("a long diff came as %d bytes of %d, %v", len(got.Diff), got.DiffBytes, err)
	}
}

func TestEditsAtOnceAllLand(t *testing.T) {
	var before, after string
	for i := range 16 {
		before, after = before+fmt.Sprintf("<%d>\n", i), after+fmt.Sprintf("[%d]\n", i)
	}
	s := newSite(t, "f = "+before, "link => f")
	var edits sync.WaitGroup
	for i := range 16 {
		edits.Go(func() {
			if _, err := s.edit(editArgs{Path: []string{"f", "link"}[i%2], Old: fmt.Sprintf("<%d>", i), New: fmt.Sprintf("[%d]", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	if edits.Wait(); s.content("f") != after {
		t.Errorf("got %q", s.content("f"))
	}
}

func TestWriteDomainIsJudgedAtTheRealLocation(t *testing.T) {
	rules := trustWrites
	rules.Write = tool.Domain{"src"}
	s := openSite(t, testtree.Make(t, "src/f = a", "docs/f = a", "src/out => ../docs", "docs/in => ../src"), rules)
	for _, args := range []editArgs{{Path: "src/out/f", Old: "a", New: "b"}, {Path: "src/out/new/g", New: "b"}, {Path: "src2", New: "b"}} {
		_, err := s.edit(args)
		wantFault(t, err, fault.OutsideWriteDomain, "")
	}
	if _, err := s.edit(editArgs{Path: "docs/in/f", Old: "a", New: "b"}); err != nil || s.content("src/f")+s.content("docs/f") != "ba" {
		t.Errorf("an edit that lands in the domain: %v", err)
	}
}

func TestApprovalHoldsOnlyForTheVersionShown(t *testing.T) {
	s := openSite(t, testtree.Make(t, "f = a\n"), tool.Rules{})
	_, err := s.pipeline.Call(t.Context(), tool.Request{Tool: "edit", Args: []byte(`{"path": "f", "old": "a", "new": "b"}`),
		Ask: func(_ context.Context, approval tool.Approval) tool.Reply {
			if want := "--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-a\n+b\n"; approval.Diff != want {
				t.Errorf("the prompt shows %q, want %q", approval.Diff, want)
			}
			must(t, os.WriteFile(s.path("f"), []byte("# a\n"), 0o666))
			return tool.Accepted
		}})
	wantFault(t, err, fault.VersionConflict, "")
	if got := s.content("f"); got != "# a\n" {
		t.Errorf("the file holds %q", got)
	}
}
