package main

import (
	"os/exec"
	"syscall"
	"testing"
)

// BenchmarkMemory reports the largest process, be it the checker, a solver or the
// go command, in the check of each folder of obligations.
func BenchmarkMemory(b *testing.B) {
	eachSystem(b, func(b *testing.B, checker, packages string) {
		var peak float64
		for b.Loop() {
			cmd := exec.CommandContext(b.Context(), checker, "check", "--no-cache", "--output", b.TempDir(), packages)
			cmd.Dir = "../.."
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, out)
			}
			peak = max(peak, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(peak/1024, "peak-MiB")
	})
}
