package ledger

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// longHistory returns a closed ledger of about 3 MB with snapshots. Seq 0
// dangles, every hundredth line is of run B, and lines vary in length.
func longHistory(t *testing.T, text string) *simDisk {
	d := newSimDisk()
	l := must(open(d, 1<<20))
	Follow(l, "kinds", countKinds)
	entries := []Entry{call(runA, "old")}
	for seq := 1; seq < 10_000; seq++ {
		entry := note(strings.Repeat(text, seq%97))
		if seq%100 == 0 {
			entry.Run = runB
		}
		if seq%2000 == 1 {
			entry = note(strings.Repeat(text, 5*probeBytes))
		}
		entries = append(entries, entry)
	}
	must(l.Append(entries...))
	check(t, l.Close())
	d.bytesRead = 0
	return d
}

func wantHistoryState(t *testing.T, d *simDisk) {
	t.Helper()
	l := must(open(d, 1<<20))
	closed := seqsOf(must(l.Recover()))
	check(t, Follow(l, "kinds", countKinds).Read(func(counts *map[string]int) {
		if got := fmt.Sprint(*counts, closed); got != "map[steer_received:9999 tool_called:1 tool_result:1] [0]" {
			t.Errorf("got %s", got)
		}
	}))
	check(t, l.Close())
}

func TestOpeningDoesNotReadTheHistory(t *testing.T) {
	d := longHistory(t, "x")
	if wantHistoryState(t, d); d.bytesRead > 4096 {
		t.Errorf("read %d bytes", d.bytesRead)
	}
}

func TestUnsoundSnapshotsAreRebuilt(t *testing.T) {
	original, foreign := longHistory(t, "x"), longHistory(t, "y")
	for name, spoil := range map[string]func(file *simFile, name string){
		"emptied": func(f *simFile, _ string) { f.data = nil },
		"edited": func(f *simFile, _ string) {
			f.data = []byte(strings.NewReplacer(":9999", ":9998", `"Seq":0`, `"Seq":1`).Replace(string(f.data)))
		},
		"of another ledger": func(f *simFile, name string) { f.data = foreign.files[name].data },
	} {
		t.Run(name, func(t *testing.T) {
			d := original.afterPowerLoss(keepAll)
			for _, fold := range []string{callsFold, "view-kinds"} {
				spoil(d.files[snapshotName(fold)], snapshotName(fold))
			}
			if wantHistoryState(t, d); d.bytesRead < 4<<20 {
				t.Errorf("read only %d bytes", d.bytesRead)
			}
		})
	}
}

func TestSnapshotHidesNoDamageFromAnAudit(t *testing.T) {
	d := longHistory(t, "x")
	first := d.files[segment(0).name()]
	first.data = bytes.Replace(first.data, []byte("old"), []byte("new"), 1)
	_, err := audit(d, nil, func(*line) {})
	wantFault(t, err, fault.CASCorrupt, "line 2:")

	delete(d.files, segment(0).name())
	_, err = open(d, 1<<20)
	wantFault(t, err, fault.CASCorrupt, "line 1: the next segment")
}

func TestReadingBySeqDoesNotScan(t *testing.T) {
	d := longHistory(t, "x")
	check(t, d.Replace(segment(10_000).name(), nil, true)) // as after a crash while starting it
	l := must(open(d, 1<<20))
	seqs := []uint64{0, 1, 2, 2000, 2001, 2002, 9999}
	for _, first := range must(listSegments(d))[1:3] {
		seqs = append(seqs, uint64(first)-1, uint64(first), uint64(first)+1)
	}
	for seq := uint64(3); seq < 10_000; seq += 61 {
		seqs = append(seqs, seq)
	}
	for _, seq := range seqs {
		d.bytesRead = 0
		if got := must(l.Record(seq)); got.Seq != seq || d.bytesRead > 400_000 {
			t.Fatalf("asked for %d, got %d after reading %d bytes", seq, got.Seq, d.bytesRead)
		}
	}
	for _, seq := range []uint64{10_000, 1 << 63} {
		_, err := l.Record(seq)
		wantFault(t, err, fault.InvalidArgs, "no line has seq")
	}
	next := uint64(3000)
	for record, err := range l.Records(next) {
		if check(t, err); record.Seq != next {
			t.Fatalf("got seq %d, want %d", record.Seq, next)
		}
		next++
	}
	if next != 10_000 {
		t.Errorf("the records ended before %d", next)
	}
}

func TestAround(t *testing.T) {
	l := must(open(longHistory(t, "x"), 1<<20))
	for seq, want := range map[uint64][]uint64{
		0: {100, 200}, 150: {100, 200, 300}, 5000: {4800, 4900, 5000, 5100}, 10_000: {9800, 9900},
	} {
		var got []uint64
		for _, record := range must(l.Around(runB, seq, 2)) {
			got = append(got, record.Seq)
		}
		if !slices.Equal(got, want) {
			t.Errorf("around %d: got %v, want %v", seq, got, want)
		}
	}
}
