package benchmark

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// turn is how long each relay runs in a round.
const turn = 250 * time.Millisecond

// BenchmarkSpeed takes the relays in turn, one round for each iteration. It reports
// the median over the rounds of each one's rate divided by default haproxy's.
func BenchmarkSpeed(b *testing.B) {
	relays := startRelays(b)
	for _, test := range []struct {
		name, unit string
		clients    int
		load       load
	}{
		{"stream", "B/s", 1, stream},
		{"round-trips-1", "trips/s", 1, roundTrips},
		{"round-trips-64", "trips/s", 64, roundTrips},
		{"connections", "conns/s", 8, connections},
	} {
		b.Run(test.name, func(b *testing.B) {
			var baseline []float64
			ratios := make([][]float64, len(relays))
			for round := 0; b.Loop(); round++ {
				rates := make([]float64, len(relays))
				for i := range relays {
					next := (round + i) % len(relays) // so that none always goes first
					rates[next] = rate(b, relays[next], test.clients, test.load)
				}
				baseline = append(baseline, rates[0])
				for i := range relays {
					ratios[i] = append(ratios[i], rates[i]/rates[0])
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(baseline), "haproxy-"+test.unit)
			for i, r := range relays[1:] {
				b.ReportMetric(median(ratios[i+1]), r.name+"-ratio")
			}
		})
	}
}

func rate(b *testing.B, r relay, clients int, load load) float64 {
	var total atomic.Int64
	var g errgroup.Group
	start := time.Now()
	for range clients {
		g.Go(func() error {
			done, err := load(r.addr, start.Add(turn))
			total.Add(int64(done))
			return err
		})
	}
	if err := g.Wait(); err != nil {
		b.Fatalf("%s: %v", r.name, err)
	}
	return float64(total.Load()) / time.Since(start).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkIdleMemory measures each relay once, three seconds after 2,000 connections
// each carried 512 KiB both ways. It reports the growth of resident memory, and the
// whole process's, divided by the connections.
func BenchmarkIdleMemory(b *testing.B) {
	const count, size = 2000, 512 << 10
	for _, r := range startRelays(b) {
		b.Run(r.name, func(b *testing.B) {
			rate(b, r, 1, roundTrips) // so that it has finished starting
			before := r.residentKiB(b)
			sent, got := make([]byte, size), make([]byte, size)
			for range count {
				conn, err := dial(r.addr)
				check(b, err)
				b.Cleanup(func() { conn.Close() })
				check(b, exchange(conn, sent, got))
			}
			time.Sleep(3 * time.Second)
			after := r.residentKiB(b)
			for b.Loop() { // nothing repeats; a benchmark without this loop would be run again
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((after-before)/count, "KiB-grown/conn")
			b.ReportMetric(after/count, "KiB-total/conn")
		})
	}
}
