package files

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

// BenchmarkSearch runs the tool, through its pipeline, and ripgrep by turns on
// Go's own source, and reports the ratio of their median times.
func BenchmarkSearch(b *testing.B) {
	rg := testenv.Tool(b, "rg")
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	must(b, err)
	s := openSite(b, filepath.Join(strings.TrimSpace(string(goroot)), "src"), tool.Rules{})
	for _, c := range []struct {
		name, flag string
		args       searchArgs
	}{
		{"literal", "-F", searchArgs{Pattern: "ErrUnexpectedEOF", Literal: true}},
		{"common_letters", "-F", searchArgs{Pattern: "installation", Literal: true}},
		{"regexp", "-s", searchArgs{Pattern: `func \(\w+ \*?\w+\) Close\(`}},
		{"alternatives", "-s", searchArgs{Pattern: `FIXME|HACK|Deprecated: \w+`}},
		{"ignore_case", "-i", searchArgs{Pattern: "deadline exceeded", IgnoreCase: true}},
	} {
		c.args.Limit = maxResults
		b.Run(c.name, func(b *testing.B) {
			var ours, theirs []time.Duration
			for b.Loop() {
				start := time.Now()
				found, err := s.search(c.args)
				must(b, err)
				ours, start = append(ours, time.Since(start)), time.Now()
				lines, err := exec.Command(rg, "--no-config", "--hidden", "-n", c.flag, c.args.Pattern, s.root).Output()
				must(b, err)
				theirs = append(theirs, time.Since(start))
				if want := bytes.Count(lines, []byte("\n")); len(found.Matches) != want {
					b.Fatalf("%d matches, and ripgrep has %d", len(found.Matches), want)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "ms")
			b.ReportMetric(median(ours)/median(theirs), "x-ripgrep")
		})
	}
}

func median(times []time.Duration) (milliseconds float64) {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
