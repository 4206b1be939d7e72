package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/ledger"
)

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

// A contender is an MCP server, and what was measured of it.
type contender struct {
	command               func() *exec.Cmd
	tool                  string
	startup, rate, memory []float64
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func (c *contender) measure(b *testing.B, file string) {
	const warmUp, reads = 1000, 2000
	began := time.Now()
	server := start(b, c.command()).initialize()
	c.startup = append(c.startup, time.Since(began).Seconds()*1000)
	for i := range warmUp + reads {
		if i == warmUp {
			began = time.Now()
		}
		server.send(callLine(i+1, c.tool, fmt.Sprintf(`{"path":%q}`, file)))
		if answer := server.receive(); len(answer) < 4096 || strings.Contains(answer, `"isError":true`) {
			b.Fatal(answer)
		}
	}
	c.rate = append(c.rate, reads/time.Since(began).Seconds())
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.cmd.Process.Pid))
	check(b, err)
	peak, err := strconv.ParseFloat(string(peakMemory.FindSubmatch(status)[1]), 64)
	check(b, err)
	c.memory = append(c.memory, peak/1024)
	server.stop()
}

// BenchmarkMCP compares toolgate, ledger and all, with the reference filesystem
// server, on sequential reads of 4 KiB. The client only writes and reads lines, so
// that it hides nothing of the servers' cost.
func BenchmarkMCP(b *testing.B) {
	root, binary := b.TempDir(), toolgate(b)
	source, err := os.ReadFile("job_test.go")
	check(b, err)
	file := filepath.Join(root, "page.go")
	check(b, os.WriteFile(file, source[:4096], 0o666))
	ours := contender{tool: "read", command: func() *exec.Cmd { return exec.Command(binary, "serve", "--root", root) }}
	theirs := contender{tool: "read_text_file", command: func() *exec.Cmd {
		return node(b, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", root)
	}}
	for b.Loop() {
		theirs.measure(b, file)
		ours.measure(b, file)
	}
	report := func(unit, ratio string, ours, theirs []float64) {
		b.ReportMetric(median(ours), unit)
		b.ReportMetric(median(ours)/median(theirs), ratio)
	}
	report("reads/s", "rate-ratio", ours.rate, theirs.rate)
	report("startup-ms", "startup-ratio", ours.startup, theirs.startup)
	report("peak-MiB", "memory-ratio", ours.memory, theirs.memory)
}

// BenchmarkCall compares one call on a ledger of a million lines with one on a new ledger.
func BenchmarkCall(b *testing.B) {
	short, long := b.TempDir(), b.TempDir()
	fill(b, filepath.Join(long, ".toolgate", "ledger"), 1_000_000)
	for _, c := range []struct{ tool, args, answer string }{
		{"read", `{"path":"."}`, `"result"`},
		{"edit", `{"path":"a","old":"","new":"a"}`, "E_APPROVAL_PENDING"}, // it reads the approvals' fold
	} {
		b.Run(c.tool, func(b *testing.B) {
			call := func(root string) float64 {
				cmd := exec.Command(toolgate(b), "call", "--root", root, c.tool, c.args)
				began := time.Now()
				if out, _ := cmd.Output(); !strings.Contains(string(out), c.answer) {
					b.Fatalf("%s", out)
				}
				return time.Since(began).Seconds() * 1000
			}
			first := call(long) // the lines were written without toolgate, so a fold may have no snapshot yet
			var onShort, onLong []float64
			for b.Loop() {
				onShort, onLong = append(onShort, call(short)), append(onLong, call(long))
			}
			b.ReportMetric(first, "first-ms")
			b.ReportMetric(median(onLong), "long-ms")
			b.ReportMetric(median(onLong)/median(onShort), "long/short")
		})
	}
}

func fill(b *testing.B, dir string, lines int) {
	l, err := ledger.Open(dir)
	check(b, err)
	run := ledger.NewRunID()
	batch := slices.Repeat([]ledger.Entry{
		{Run: run, Who: "agent", Kind: "tool_called", Data: ledger.JSON([]byte(`{"args":{"path":"docs/notes.md"},"id":"call-1","name":"read"}`))},
		{Run: run, Who: "agent", Kind: "tool_result", Data: ledger.JSON([]byte(`{"name":"read","result":{"bytes":4096},"tool_use_id":"call-1"}`))},
	}, 5000)
	for range lines / len(batch) {
		_, err := l.AppendDeferred(batch...)
		check(b, err)
	}
	check(b, l.Close())
}
