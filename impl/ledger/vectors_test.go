package ledger

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

// wantLedger also writes the records again, and expects the same bytes.
func wantLedger(t *testing.T, dir, head string, dangling ...uint64) {
	t.Helper()
	verified := must(Verify(dir))
	if verified.Head.String() != head || !slices.Equal(seqsOf(verified.Dangling), dangling) {
		t.Errorf("head %v with %v dangling, want %s with %v", verified.Head, verified.Dangling, head, dangling)
	}
	for _, record := range verified.Records {
		record.Data = JSON(record.Data)
		if again := record.appendLine(nil); !bytes.Equal(again, record.Raw) {
			t.Errorf("read\n%s\nand wrote\n%s", record.Raw, again)
		}
	}
}

func TestSprawlingLedgers(t *testing.T) {
	wantLedger(t, testenv.Data(t, "sprawling/golden-p0"), "18:b296bbf270f49dd4ff3f4ea545fbca0d0d717d1f3034811739257df4b0029a12")
	wantLedger(t, testenv.Data(t, "sprawling/v1-golden-s1"), "5:296adb00363ce6fb5d7ea671c14269be4e864f52fd2d1f83ea903d7326b91d8f", 3)
	_, err := Audit(testenv.Data(t, "sprawling/ledger-ahead"))
	wantFault(t, err, fault.LogVersionUnsupported, "line 1:")
}

func TestWriterReproducesASprawlingLedger(t *testing.T) {
	golden, dir := testenv.Data(t, "sprawling/golden-p0"), t.TempDir()
	l := openDir(t, dir, maxSegmentBytes)
	for _, r := range must(Verify(golden)).Records {
		l.now = r.Time
		must(l.Append(Entry{Run: r.Run, Who: r.Who, Addr: r.Addr, Kind: r.Kind, Data: r.Data}))
	}
	if name := segment(0).name(); contents(t, dir)[name] != contents(t, golden)[name] {
		t.Errorf("wrote\n%s", contents(t, dir)[name])
	}
}

func TestSprawlingKinds(t *testing.T) {
	want := strings.Fields(string(must(os.ReadFile(testenv.Data(t, "sprawling/kinds.txt")))))
	if got := strings.Fields(sharedKinds); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for own := range strings.FieldsSeq(ownKinds) {
		if slices.Contains(want, own) {
			t.Errorf("%s is not ours alone", own)
		}
	}
}

// testdata/first-release was written by the first release, snapshots and torn
// tail included. People keep their ledgers, so never regenerate it: every later
// version must open it.
func TestLedgerOfTheFirstRelease(t *testing.T) {
	const head = "6:1679d80fc0192e53e50b0eb45efbafc5b0f02c3e34cd3c7913c454b97728a7e7"
	dir := filepath.Join(t.TempDir(), "ledger")
	check(t, os.CopyFS(dir, os.DirFS("testdata/first-release")))
	wantLedger(t, dir, head, 6)

	l := openDir(t, dir, maxSegmentBytes)
	if closed := seqsOf(must(l.Recover())); !slices.Equal(closed, []uint64{6}) {
		t.Errorf("recovery closed %v", closed)
	}
	want := map[string]int{"steer_received": 1, "tool_called": 2, "tool_result": 2, "decision_started": 1, "call_approval_used": 1, "log_truncated": 1}
	check(t, Follow(l, "kinds", countKinds).Read(func(got *map[string]int) {
		if !maps.Equal(*got, want) {
			t.Errorf("got %v, want %v", *got, want)
		}
	}))
	var old Head
	check(t, old.UnmarshalText([]byte(head)))
	must(Audit(dir, old))
}
