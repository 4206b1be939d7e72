// Package benchmark compares toolgate relay with haproxy and with a plain
// io.Copy relay, on Linux. It holds only benchmarks:
//
//	go test ./impl/relay/internal/benchmark -bench . -benchtime 11x
package benchmark
