package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestConcurrentAppendsGetTheirOwnSeqs(t *testing.T) {
	dir := t.TempDir()
	handles := []*Ledger{openDir(t, dir, 5000), openDir(t, dir, 5000)}
	var appenders sync.WaitGroup
	var seqs [16][10]uint64
	for i := range seqs {
		appenders.Go(func() {
			add := []func(...Entry) (uint64, error){handles[i%2].Append, handles[i%2].AppendDeferred}[i/2%2]
			for j := range seqs[i] {
				seqs[i][j] = must(add(note(fmt.Sprint(i, j)), note("second")))
			}
		})
	}
	appenders.Wait()
	records := must(Verify(dir)).Records
	for i := range seqs {
		for j, seq := range seqs[i] {
			if got, want := string(records[seq].Data)+string(records[seq+1].Data), fmt.Sprintf(`{"text":"%d %d"}{"text":"second"}`, i, j); got != want {
				t.Errorf("seq %d holds %s, want %s", seq, got, want)
			}
		}
	}
}

func TestUpdateSeesEveryEarlierLine(t *testing.T) {
	dir := t.TempDir()
	var updaters sync.WaitGroup
	for range 4 {
		l := openDir(t, dir, 2000)
		count := Follow(l, "count", func(n *int, _ Record) { *n++ })
		updaters.Go(func() {
			for range 20 {
				must(l.Update(func() (entries []Entry, err error) {
					err = count.Read(func(n *int) { entries = []Entry{note(fmt.Sprint(*n))} })
					return entries, err
				}))
			}
		})
	}
	updaters.Wait()
	for seq, record := range must(Verify(dir)).Records {
		if want := fmt.Sprintf(`{"text":"%d"}`, seq); string(record.Data) != want {
			t.Fatalf("seq %d was decided on a stale state: %s", seq, record.Data)
		}
	}
}

func TestRefusedEntriesWriteNothingAndDoNotStopTheLedger(t *testing.T) {
	l := openDir(t, t.TempDir(), maxSegmentBytes)
	for subject, entry := range map[string]Entry{
		"not a known kind":  {Kind: "novel"},
		`"Not Snake": not`:  {Kind: "Not Snake", Ignorable: true},
		"not an address":    {Kind: "run_started", Addr: "../x"},
		"not an object":     {Kind: "run_started", Data: 7},
		"unsupported value": {Kind: "run_started", Data: map[string]float64{"x": math.NaN()}},
		"do not fit a line": note(strings.Repeat("x", MaxLineBytes)),
	} {
		_, err := l.Append(note("good"), entry)
		wantFault(t, err, fault.InvalidArgs, subject)
	}
	refusal := errors.New("no")
	if _, err := l.Update(func() ([]Entry, error) { return []Entry{note("x")}, refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v, want the error from decide", err)
	}
	if seq := must(l.Append(note("first"))); seq != 0 {
		t.Errorf("%d lines were written", seq)
	}
	check(t, l.Close())
	_, err := l.Append(note("late"))
	wantFault(t, err, fault.StorageFatal, "closed")
}

func TestSegmentStartsOnlyWhenALineWouldPassTheLimit(t *testing.T) {
	probe := openDir(t, t.TempDir(), maxSegmentBytes)
	must(probe.Append(note("x")))
	size := probe.at.Total
	for limit, want := range map[int64][]segment{2 * size: {0, 2}, 2*size - 1: {0, 1, 2}, 1: {0, 1, 2}} {
		l := openDir(t, t.TempDir(), limit)
		must(l.Append(note("x"), note("x"), note("x")))
		if got := must(listSegments(l.folder)); !slices.Equal(got, want) {
			t.Errorf("limit %d, lines of %d: segments %v, want %v", limit, size, got, want)
		}
	}
}

func TestDeferredAppendIsSyncedSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSimDisk()
		l := must(open(d, maxSegmentBytes))
		for round := range 2 {
			must(l.AppendDeferred(note("a")))
			seq := must(l.AppendDeferred(note("b")))
			if syncs := d.syncs.Load(); syncs != int32(round) {
				t.Fatalf("%d syncs, want %d", syncs, round)
			}
			time.Sleep(deferredSyncDelay)
			synctest.Wait()
			check(t, promises{seq: "b"}.broken(d.afterPowerLoss(dropAll)))
		}
	})
}

func TestTornTailIsKeptAsideAndReported(t *testing.T) {
	const torn = `{"v":2,"run":"000`
	dir := folderWith(t, chained(plainLine)+torn)
	openDir(t, dir, maxSegmentBytes)
	openDir(t, dir, maxSegmentBytes)
	records := must(Verify(dir)).Records
	if len(records) != 2 || records[1].Kind != kindLogTruncated || string(records[1].Data) != `{"dropped_bytes":17}` {
		t.Errorf("got %+v", records)
	}
	if !slices.Contains(slices.Collect(maps.Values(contents(t, dir))), torn) {
		t.Error("the torn bytes were not kept")
	}
}

func TestWriterNoticesLinesCutUnderIt(t *testing.T) {
	for subject, damage := range map[string]func(string) error{"was cut": func(path string) error { return os.Truncate(path, 5) }, "has gone": os.Remove} {
		d := t.TempDir()
		must(openDir(t, d, maxSegmentBytes).Append(note("x")))
		l := openDir(t, d, maxSegmentBytes)
		if err := damage(filepath.Join(d, segment(0).name())); err != nil {
			t.Skipf("this system does not allow the damage: %v", err)
		}
		_, err := l.Append(note("y"))
		wantFault(t, err, fault.CASCorrupt, subject)
	}
}

func TestRecover(t *testing.T) {
	dir := t.TempDir()
	l, other := openDir(t, dir, maxSegmentBytes), openDir(t, dir, maxSegmentBytes)
	first, second := must(other.HoldRun(runB)), must(other.HoldRun(runB))
	must(other.Append(call(runA, "1"), call(runB, "1"), call(runA, "2"), result(runA, "2"), Entry{Run: runA, Kind: kindToolCalled}))
	wantClosed := func(want ...uint64) {
		t.Helper()
		before := must(l.Head()).Seq
		if got := seqsOf(must(l.Recover())); !slices.Equal(got, want) || must(l.Head()).Seq != before+uint64(len(want)) {
			t.Fatalf("closed %v and reached %v, want %v after %d", got, must(l.Head()), want, before)
		}
	}
	wantClosed(0, 4)
	wantClosed()
	check(t, first.Close())
	wantClosed()
	check(t, second.Close())
	wantClosed(1)

	record := must(l.Record(5))
	for _, want := range []string{`"code":"E_TOOL_OUTCOME_UNKNOWN"`, `"retry":"no"`, `"name":"read","tool_use_id":"1"}`} {
		if record.Run != runA || record.Who != "agent" || record.Kind != kindToolResult || !bytes.Contains(record.Data, []byte(want)) {
			t.Errorf("got %s, want %s in it", record.Raw, want)
		}
	}
	if dangling := must(Audit(dir)).Dangling; len(dangling) > 0 || len(contents(t, dir)) != 2 {
		t.Errorf("left %v dangling, among %d files", dangling, len(contents(t, dir)))
	}
}
