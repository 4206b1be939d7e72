package ledger

import (
	"bufio"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

var benchLines = flag.Int("ledger.lines", 1_000_000, "length of the long ledger in benchmarks")

// exchange returns a call and its result, of about 300 bytes each.
func exchange(run RunID, id string) (called, answered Entry) {
	type arguments struct {
		Path string `json:"path"`
	}
	type call struct {
		Args arguments `json:"args"`
		ID   string    `json:"id"`
		Name string    `json:"name"`
	}
	type result struct {
		Name   string `json:"name"`
		Result string `json:"result"`
		ID     string `json:"tool_use_id"`
	}
	const path = "internal/server/main.go"
	return Entry{Run: run, Who: "agent", Addr: path, Kind: kindToolCalled, Data: call{arguments{path}, id, "read"}},
		Entry{Run: run, Who: "agent", Kind: kindToolResult, Data: result{"read", "package main\n\nimport \"fmt\" // é", id}}
}

func benchLedger(b *testing.B, lines int) string {
	dir := b.TempDir()
	l := must(Open(dir))
	for written := 0; written < lines; {
		var entries []Entry
		for run := NewRunID(); len(entries) < 1000 && written < lines; written += 2 {
			called, answered := exchange(run, "call-"+strconv.Itoa(written))
			entries = append(entries, called, answered)
		}
		must(l.AppendDeferred(entries...))
	}
	check(b, l.Close())
	return dir
}

func splitAndHash(dir string) (sum byte) {
	for _, s := range must(listSegments(disk.Dir(dir))) {
		file := must(os.Open(filepath.Join(dir, s.name())))
		lines := bufio.NewScanner(file)
		for lines.Buffer(make([]byte, 1<<20), MaxLineBytes); lines.Scan(); {
			sum ^= blake3.Sum256(lines.Bytes())[0]
		}
		file.Close()
	}
	return sum
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// peakMiB returns the most memory that the runtime held from the system during work.
func peakMiB(work func()) float64 {
	debug.FreeOSMemory()
	done := make(chan struct{})
	go func() { work(); close(done) }()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for peak := uint64(0); ; {
		metrics.Read(samples)
		peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
		select {
		case <-done:
			return float64(peak) / (1 << 20)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func BenchmarkAudit(b *testing.B) {
	dir := benchLedger(b, *benchLines)
	audit := func() { must(Audit(dir)) }
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var floor, oneCore, twoCores float64
	for b.Loop() {
		runtime.GOMAXPROCS(1)
		floor += seconds(func() { splitAndHash(dir) })
		oneCore += seconds(audit)
		runtime.GOMAXPROCS(2)
		twoCores += seconds(audit)
	}
	b.ReportMetric(oneCore/floor, "x-split-and-hash")
	b.ReportMetric(oneCore/twoCores, "x-speedup-on-2-cores")
	b.ReportMetric(oneCore/float64(b.N), "s-on-1-core")
	b.ReportMetric(peakMiB(audit), "peak-MiB")
	b.ReportMetric(float64(openDir(b, dir, maxSegmentBytes).at.Total)/float64(*benchLines), "bytes/line")
}

func BenchmarkConcurrentAppend(b *testing.B) {
	const appenders, each = 64, 200
	l := openDir(b, b.TempDir(), maxSegmentBytes)
	called, answered := exchange(runA, "call-1")
	must(l.Append(called))
	line := append(must(l.Record(0)).Raw, '\n')
	plain := must(os.Create(filepath.Join(b.TempDir(), "plain")))
	defer plain.Close()
	var oneByOne, together, bare float64
	for b.Loop() {
		oneByOne += seconds(func() {
			for range each / 2 {
				must(l.Append(called))
				must(l.Append(answered))
			}
		})
		bare += seconds(func() {
			for range each {
				must(plain.Write(line))
				check(b, plain.Sync())
			}
		})
		together += seconds(func() {
			var group sync.WaitGroup
			for range appenders {
				group.Go(func() {
					for range each / 2 {
						must(l.Append(called))
						must(l.Append(answered))
					}
				})
			}
			group.Wait()
		})
	}
	b.ReportMetric(appenders*oneByOne/together, "x-lone-appender")
	b.ReportMetric(appenders*bare/together, "x-bare-write-and-sync")
	b.ReportMetric(float64(b.N*appenders*each)/together, "appends/s")
}

// BenchmarkShortVisit does what one short-lived process does to record a call.
func BenchmarkShortVisit(b *testing.B) {
	visit := func(dir string) float64 {
		return seconds(func() {
			l := must(Open(dir))
			must(l.Recover())
			run := NewRunID()
			hold := must(l.HoldRun(run))
			must(l.Append(call(run, "1")))
			must(l.AppendDeferred(result(run, "1")))
			check(b, hold.Close())
			check(b, l.Close())
		})
	}
	longDir := benchLedger(b, *benchLines)
	var long, short float64
	var shortDir string
	for visits := 0; b.Loop(); visits++ {
		if visits%20 == 0 {
			shortDir = benchLedger(b, 10)
		}
		long += visit(longDir)
		short += visit(shortDir)
	}
	b.ReportMetric(long/short, "x-short-ledger")
	b.ReportMetric(1000*long/float64(b.N), "ms/visit")
}
