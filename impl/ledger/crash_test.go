package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
)

const tinySegment = 700 // about three lines

// promises maps the seq of each acknowledged record to text that it must hold.
type promises map[uint64]string

// work does a bit of everything, and notes what was acknowledged. It goes on
// after errors, as a careless caller would.
func (promised promises) work(d *simDisk, name string) {
	l, err := open(d, tinySegment)
	if err != nil {
		return
	}
	_, _ = l.Recover()
	for round := range 3 {
		tag := fmt.Sprintf("%s-%d", name, round)
		if seq, err := l.Append(call(runA, tag+"-a"), note(tag+"-b")); err == nil {
			promised[seq], promised[seq+1] = tag+"-a", tag+"-b"
		}
		if seq, err := l.AppendDeferred(result(runA, tag+"-a")); err == nil && round == 1 && l.Sync() == nil {
			promised[seq] = tag + "-a"
		}
		if seq, err := l.Update(func() ([]Entry, error) { return []Entry{note(tag + "-c")}, nil }); err == nil {
			promised[seq] = tag + "-c"
		}
		l.mu.Lock()
		l.checkpoint(2 * tinySegment)
		l.mu.Unlock()
	}
	seq, err := l.AppendDeferred(note(name + "-last"))
	if closeErr := l.Close(); err == nil && closeErr == nil {
		promised[seq] = name + "-last"
	}
}

// broken returns how the disk, once opened and recovered, fails the promises.
func (promised promises) broken(d *simDisk) error {
	l, err := open(d, tinySegment)
	if err != nil {
		return err
	}
	if _, err := l.Recover(); err != nil {
		return err
	}
	if err := l.Close(); err != nil {
		return err
	}
	var lines [][]byte
	report, err := audit(d, nil, func(l *line) { lines = append(lines, bytes.Clone(l.raw)) })
	if err != nil {
		return err
	}
	if report.TornBytes > 0 || len(report.Dangling) > 0 {
		return fmt.Errorf("not recovered: %+v", report)
	}
	for seq, text := range promised {
		if seq >= report.Lines || !bytes.Contains(lines[seq], []byte(text)) {
			return fmt.Errorf("the acknowledged %s at seq %d is lost", text, seq)
		}
	}
	return nil
}

// tornDisk holds a dangling call and a torn tail, so that work starts with a repair.
func tornDisk(t *testing.T) *simDisk {
	d := newSimDisk()
	text := chained(plainLine, edited("run_started", "tool_called")) + `{"v":2,"ru`
	check(t, d.Replace(segment(0).name(), []byte(text), true))
	d.operations = 0
	return d
}

func TestCrashOrFailureAtEveryOperation(t *testing.T) {
	starts := map[string]func(*testing.T) *simDisk{"empty": func(*testing.T) *simDisk { return newSimDisk() }, "torn": tornDisk}
	for name, start := range starts {
		t.Run(name, func(t *testing.T) {
			undisturbed, all := start(t), promises{}
			if all.work(undisturbed, "first"); len(all) != 11 {
				t.Fatalf("%d records were acknowledged with no failure, want 11", len(all))
			}
			for at := 1; at <= undisturbed.operations; at++ {
				for _, dies := range []bool{true, false} {
					d, promised := start(t), promises{}
					d.failAt, d.staysDown = at, dies
					promised.work(d, "first")
					// Power fails now, or after another process has built on the leftovers.
					for _, when := range []string{"at once", "later"} {
						for f := range fates {
							if err := promised.broken(d.afterPowerLoss(f)); err != nil {
								t.Fatalf("operation %d, dies %v, power lost %s, fate %d: %v", at, dies, when, f, err)
							}
						}
						d.failAt = 0
						promised.work(d, "second")
					}
				}
			}
			t.Logf("%d operations", undisturbed.operations)
		})
	}
}

// The control: the simulation does lose what was never synced.
func TestSimulatedDiskLosesUnsyncedLines(t *testing.T) {
	d := newSimDisk()
	l := must(open(d, tinySegment))
	check(t, l.locked(func() error {
		_, err := l.write(must(prepare([]Entry{note("unsynced")})))
		return err
	}))
	for f := range fates {
		if err := (promises{0: "unsynced"}).broken(d.afterPowerLoss(f)); (err == nil) != (f == keepAll) {
			t.Errorf("fate %d: %v", f, err)
		}
	}
}

func TestInterruptedRepairIsStillReportedOnce(t *testing.T) {
	for at := 1; ; at++ {
		d := tornDisk(t)
		d.failAt, d.staysDown = at, true
		if _, err := open(d, tinySegment); err == nil {
			return
		}
		for f := range fates {
			after := d.afterPowerLoss(f)
			check(t, must(open(after, tinySegment)).Close())
			reports := 0
			must(audit(after, nil, func(l *line) { reports += strings.Count(string(l.data), `{"dropped_bytes":10}`) }))
			if reports != 1 {
				t.Fatalf("operation %d, fate %d: the torn tail was reported %d times", at, f, reports)
			}
		}
	}
}

func TestWriterRefusesToGoOnAfterAFailedWriteOrSync(t *testing.T) {
	for name, fromEnd := range map[string]int{"write": 1, "sync": 0} {
		d := newSimDisk()
		l := must(open(d, maxSegmentBytes))
		must(l.Append(note("first")))
		before := d.operations
		must(l.Append(note("second")))
		d.failAt = d.operations + (d.operations - before) - fromEnd

		_, err := l.Append(note("third"))
		_, later := l.Append(note("fourth"))
		_, deferred := l.AppendDeferred(note("fifth"))
		for _, err := range []error{err, later, deferred, l.Sync(), l.Close()} {
			if !errors.Is(err, fault.StorageFatal) || !errors.Is(err, errInjected) {
				t.Errorf("after a failed %s: got %v", name, err)
			}
		}
		if d.operations != d.failAt {
			t.Errorf("after a failed %s the disk was used %d more times", name, d.operations-d.failAt)
		}
	}
}
