package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// wantRefused checks that every way in gives the same fault, and changes nothing.
func wantRefused(t *testing.T, dir string, code fault.Code, subject string) {
	t.Helper()
	before := contents(t, dir)
	_, want := Audit(dir)
	wantFault(t, want, code, subject)
	_, verifyErr := Verify(dir)
	_, foldErr := Fold(dir, func(Record) error { return nil })
	_, openErr := Open(dir)
	for _, err := range []error{verifyErr, foldErr, openErr} {
		if err == nil || err.Error() != want.Error() {
			t.Errorf("got %v, but the audit gave %v", err, want)
		}
	}
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the folder was changed")
	}
}

func TestBadInput(t *testing.T) {
	const corrupt, newer = fault.CASCorrupt, fault.LogVersionUnsupported
	good := chained(plainLine, plainLine, plainLine)
	second := func(pairs ...string) string { return chained(plainLine, edited(pairs...)) }
	data := func(text string) string { return second(`"data":{}`, `"data":`+text) }
	const notCanonical = "line 2: its bytes are not in canonical form"
	tests := []struct {
		name, text string
		code       fault.Code
		subject    string
	}{
		{"flipped byte", strings.Replace(good, `"w"`, `"x"`, 1), corrupt, `line 2: "prev" is not the hash of line 1`},
		{"CRLF", strings.ReplaceAll(good, "\n", "\r\n"), corrupt, "line 1: its line end was turned into CRLF"},
		{"CR", strings.ReplaceAll(good, "\n", "\r"), corrupt, "line 1: its line end was turned into CR"},
		{"BOM", "\uFEFF" + good, corrupt, "line 1: it starts with a byte order mark"},
		{"UTF-16", "\xff\xfe{\x00}\x00\n\x00", corrupt, "line 1: it is not UTF-8"},
		{"blank line", good + "\n", corrupt, "line 4: it is blank"},
		{"not JSON", good + "{\n", corrupt, "line 4: it is not a JSON object"},
		{"an array", "[]\n", corrupt, "line 1: it is not a JSON object"},
		{"long line", good + strings.Repeat("x", MaxLineBytes+1) + "\n", corrupt, "line 4: it is longer than the limit of 16777216 bytes"},
		{"long tail", good + strings.Repeat("x", MaxLineBytes+1), corrupt, "line 4: it is longer than the limit"},
		{"first line cut", good[strings.Index(good, "\n")+1:], corrupt, `line 1: "prev" is not all zeros`},
		{"v missing", second(`"v":2,`, ""), corrupt, `line 2: "v" is missing`},
		{"v in upper case", second(`"v"`, `"V"`), corrupt, `line 2: "v" is missing`},
		{"v a string", second(`"v":2`, `"v":"2"`), corrupt, `line 2: "v" is missing`},
		{"v zero", second(`"v":2`, `"v":0`), corrupt, `line 2: "v" is 0`},
		{"seq negative", second("SEQ", "-1"), corrupt, `line 2: "seq" is missing`},
		{"prev null", second(`"PREV"`, "null"), corrupt, `line 2: "prev" is missing`},
		{"kind missing beats newer", second(`"v":2`, `"v":3`, `"kind"`, `"sort"`), corrupt, `line 2: "kind" is missing`},
		{"newer beats prev", second(`"v":2`, `"v":3`, "PREV", "new"), newer, "line 2: a newer program"},
		{"v past 64 bits", second(`"v":2`, `"v":18446744073709551618`), newer, "line 2: a newer program"},
		{"prev beats seq", second("PREV", "bad", "SEQ", "7"), corrupt, `line 2: "prev" is not`},
		{"short prev on the first line", chained(edited("PREV", "", "run_started", "x", "{}}", `{},"ig":true}`)), corrupt, `line 1: "prev"`},
		{"seq beats kind", second("SEQ", "7", "run_started", "novel"), corrupt, `line 2: "seq" is 7 where 1 is due`},
		{"kind beats form", second("run_started", "novel", "{}", "{ }"), newer, `line 2: the kind "novel"`},
		{"unknown kind with ig false", second("run_started", "novel", "{}}", `{},"ig":false}`), newer, `the kind "novel"`},
		{"repeated key", second(`"t":1`, `"seq":1`), corrupt, `line 2: it has the key "seq" twice`},
		{"ig false", data(`{},"ig":false`), corrupt, notCanonical},
		{"ig does not excuse a known kind", data(`{ },"ig":true`), corrupt, notCanonical},
		{"extra key", data(`{},"x":1`), corrupt, notCanonical},
		{"keys swapped", second(`"t":1,"who":"w"`, `"who":"w","t":1`), corrupt, notCanonical},
		{"run in upper case", second(`"00000000-`, `"0000000A-`), corrupt, notCanonical},
		{"bad address", second(`"kind"`, `"addr":"a/../b","kind"`), corrupt, notCanonical},
		{"empty address", second(`"kind"`, `"addr":"","kind"`), corrupt, notCanonical},
		{"data an array", data("[]"), corrupt, notCanonical},
		{"float", data(`{"a":1.0}`), corrupt, notCanonical},
		{"keys descend", data(`{"b":1,"a":1}`), corrupt, notCanonical},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			wantRefused(t, folderWith(t, test.text), test.code, test.subject)
			_, err := VerifyLines([]byte(test.text))
			wantFault(t, err, test.code, test.subject)
		})
	}
}

// nineLines returns a folder with segments 0, 3 and 6, and no lock file.
func nineLines(t *testing.T) string {
	dir := t.TempDir()
	l := openDir(t, dir, tinySegment)
	must(l.Append(slices.Repeat([]Entry{note("x")}, 9)...))
	check(t, l.Close())
	check(t, os.Remove(filepath.Join(dir, appendLockName)))
	if segments := must(listSegments(l.folder)); !slices.Equal(segments, []segment{0, 3, 6}) {
		t.Fatalf("segments start at %v", segments)
	}
	return dir
}

func TestDamagedSegments(t *testing.T) {
	tests := map[string]struct {
		damage  func(path func(segment) string) error
		subject string
	}{
		"first missing":  {func(p func(segment) string) error { return os.Remove(p(0)) }, "line 1: the next segment is ledger-00000000000000000003.jsonl"},
		"middle missing": {func(p func(segment) string) error { return os.Remove(p(3)) }, "line 4: the next segment is ledger-00000000000000000006.jsonl"},
		"misnamed":       {func(p func(segment) string) error { return os.Rename(p(6), p(7)) }, "line 7: the next segment"},
		"emptied":        {func(p func(segment) string) error { return os.Truncate(p(3), 0) }, "line 4: the next segment"},
		"torn in middle": {func(p func(segment) string) error { return os.Truncate(p(3), 300) }, "line 5: it has no newline"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			dir := nineLines(t)
			check(t, test.damage(func(s segment) string { return filepath.Join(dir, s.name()) }))
			wantRefused(t, dir, fault.CASCorrupt, test.subject)
		})
	}
}

func TestEmptyAndMissingFolders(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "ledger-0.jsonl"), []byte("not a segment\n"), 0o600))
	if report := must(Audit(dir)); report.Lines != 0 || report.Head != nil || must(HasSegments(dir)) {
		t.Errorf("got %+v, want an empty ledger", report)
	}
	_, err := Audit(filepath.Join(dir, "missing"))
	wantFault(t, err, fault.PathNotFound, "missing")
}

func TestIgnoredLinesAreChainedAndIndexedButNotFolded(t *testing.T) {
	loose := `{ "ig": true, "kind": "novel", "seq": SEQ, "prev": "PREV", "v": 1, "data": [1.5], "more": 1 }`
	dir := folderWith(t, chained(plainLine, loose, edited("{}}", `{},"ig":true}`)))
	var folded []uint64
	index := must(Fold(dir, func(r Record) error { folded = append(folded, r.Seq); return nil }))
	if record := must(index.Record(1)); !slices.Equal(folded, []uint64{0, 2}) || !record.Ignored || record.Kind != "novel" {
		t.Errorf("folded %v, and seq 1 is %+v", folded, record)
	}
}

func TestHeadCatchesEveryFlipAndEveryCut(t *testing.T) {
	text := []byte(chained(plainLine, edited("run_started", "novel", "{}}", `{"a":"é\n"},"ig":true}`), plainLine))
	head := *must(VerifyLines(text)).Head
	must(VerifyLines(text, head))
	for i := range text {
		if _, err := VerifyLines(text[:i], head); !errors.Is(err, fault.CASCorrupt) {
			t.Fatalf("cut to %d bytes: got %v", i, err)
		}
		for bit := range 8 {
			flipped := bytes.Clone(text)
			flipped[i] ^= 1 << bit
			if _, err := VerifyLines(flipped, head); err == nil {
				t.Fatalf("bit %d of byte %d was flipped unnoticed", bit, i)
			}
		}
	}
}

func TestReadersReportATornTailAndLeaveIt(t *testing.T) {
	dir := folderWith(t, chained(plainLine)+`{"v":2`)
	before := contents(t, dir)
	if report := must(Audit(dir)); report.Lines != 1 || report.TornBytes != 6 || !maps.Equal(before, contents(t, dir)) {
		t.Errorf("got %+v", report)
	}
}

// Far more than one read, so that several cores scan it.
func TestFirstFaultWinsInALongLedger(t *testing.T) {
	templates := slices.Repeat([]string{plainLine}, 8000)
	templates[3000] = edited(`"w"`, `"`+strings.Repeat("w", 3*fullReadBytes/2)+`"`)
	text := chained(templates...)
	if report := must(Audit(folderWith(t, text))); report.Lines != 8000 {
		t.Fatalf("got %d lines", report.Lines)
	}
	for _, seq := range []int{7000, 5000, 2999} {
		text = strings.Replace(text, fmt.Sprintf(`"seq":%d,`, seq), `"seq":x,`, 1)
		_, err := Audit(folderWith(t, text))
		wantFault(t, err, fault.CASCorrupt, fmt.Sprintf("line %d:", seq+1))
	}
}

func TestPrefixForks(t *testing.T) {
	verified := must(Verify(nineLines(t)))
	fork := folderWith(t, string(must(verified.Prefix(4))))
	must(openDir(t, fork, maxSegmentBytes).Append(note("fork")))
	if report := must(Audit(fork, Head{4, verified.Records[4].Hash})); report.Lines != 6 {
		t.Errorf("the fork has %d lines, want 6", report.Lines)
	}
	_, err := verified.Prefix(9)
	wantFault(t, err, fault.InvalidArgs, "seq 9")
}

func TestIndexRefreshTakesOnlyNewLines(t *testing.T) {
	dir := nineLines(t)
	seen := 0
	count := func(Record) error { seen++; return nil }
	index := must(Fold(dir, count))
	must(openDir(t, dir, tinySegment).Append(call(runB, "1"), note("y"), result(runB, "1")))
	_, err := index.Record(9)
	wantFault(t, err, fault.InvalidArgs, "seq 9")

	check(t, index.Refresh(count))
	if seen != 12 || index.Head().Seq != 11 || !slices.Equal(index.Seqs(runB), []uint64{9, 11}) {
		t.Errorf("saw %d records up to %v; run B has %v", seen, index.Head(), index.Seqs(runB))
	}
	for _, want := range must(Verify(dir)).Records {
		if got := must(index.Record(want.Seq)); !bytes.Equal(got.Raw, want.Raw) {
			t.Errorf("seq %d is %s, want %s", want.Seq, got.Raw, want.Raw)
		}
	}
	check(t, os.Truncate(filepath.Join(dir, segment(0).name()), 10))
	_, err = index.Record(0)
	wantFault(t, err, fault.CASCorrupt, "line 1: it has changed")
}
