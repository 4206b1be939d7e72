package gate_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

// BenchmarkOpen times the whole way from a written path to an open file, by
// turns with os.Open, and reports the median ratio.
func BenchmarkOpen(b *testing.B) {
	const name, rounds = "area/two/three/file.txt", 100
	for _, c := range []struct{ name, extra string }{
		{"no_rules", "other"},
		{"open_by_rules", "area/.toolgate/rules.toml = confidential = false"},
	} {
		b.Run(c.name, func(b *testing.B) {
			root := testtree.Make(b, name, c.extra)
			workspace, native := open(b, root, gate.Options{}), filepath.Join(root, name)
			timed := func(open func() (*os.File, error)) float64 {
				start := time.Now()
				for range rounds {
					file, err := open()
					if err != nil {
						b.Fatal(err)
					}
					file.Close()
				}
				return float64(time.Since(start)) / rounds
			}
			var times, ratios []float64
			for b.Loop() {
				gated := timed(func() (*os.File, error) {
					at, err := workspace.Locate(name)
					if err != nil {
						return nil, err
					}
					file, _, err := workspace.Open(at)
					return file, err
				})
				times, ratios = append(times, gated), append(ratios, gated/timed(func() (*os.File, error) { return os.Open(native) }))
			}
			slices.Sort(times)
			slices.Sort(ratios)
			b.ReportMetric(times[len(times)/2], "ns/op")
			b.ReportMetric(ratios[len(ratios)/2], "x-os.Open")
		})
	}
}
