package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

var runA, runB = RunID{0: 0xa}, RunID{0: 0xb}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t testing.TB, err error, code fault.Code, subject string) {
	t.Helper()
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Subject, subject) {
		t.Fatalf("got %v, want %s about %q", err, code, subject)
	}
}

// openDir opens a real folder with small segments, until the test ends.
func openDir(t testing.TB, dir string, segmentLimit int64) *Ledger {
	t.Helper()
	l, err := open(disk.Dir(dir), segmentLimit)
	check(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func note(text string) Entry {
	return Entry{Run: runA, Who: "test", Kind: "steer_received", Data: map[string]string{"text": text}}
}

func call(run RunID, id string) Entry {
	return Entry{Run: run, Who: "agent", Kind: kindToolCalled, Data: map[string]string{"id": id, "name": "read"}}
}

func result(run RunID, id string) Entry {
	return Entry{Run: run, Who: "agent", Kind: kindToolResult, Data: map[string]string{"tool_use_id": id, "name": "read"}}
}

// plainLine is a template for chained.
const plainLine = `{"v":2,"run":"00000000-0000-0000-0000-000000000000","seq":SEQ,"prev":"PREV","t":1,"who":"w","kind":"run_started","data":{}}`

// edited returns plainLine with pairs of replacements.
func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plainLine) }

// chained fills in SEQ and PREV, with none of the writer's code.
func chained(templates ...string) string {
	var text strings.Builder
	var prev [32]byte
	for seq, template := range templates {
		line := strings.NewReplacer("SEQ", fmt.Sprint(seq), "PREV", fmt.Sprintf("%x", prev)).Replace(template)
		prev = blake3.Sum256([]byte(line))
		text.WriteString(line + "\n")
	}
	return text.String()
}

func folderWith(t testing.TB, text string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, segment(0).name()), []byte(text), 0o600))
	return dir
}

func contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := make(map[string]string)
	for _, entry := range must(os.ReadDir(dir)) {
		files[entry.Name()] = string(must(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return files
}

func seqsOf(calls []Call) (seqs []uint64) {
	for _, call := range calls {
		seqs = append(seqs, call.Seq)
	}
	return seqs
}

func countKinds(counts *map[string]int, record Record) {
	if *counts == nil {
		*counts = make(map[string]int)
	}
	(*counts)[record.Kind]++
}
