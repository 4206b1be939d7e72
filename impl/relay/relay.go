// Package relay is a TCP relay: it joins each client to a new connection to one
// upstream, moves bytes both ways without blocking, and honours half-close.
//
// Every decision is made by package core, whose code is proved. This package
// makes the system calls. It runs on Linux (epoll) and other Unix systems (poll).
//
// # Evidence
//
// Proved, on package core, for every geometry within its limits and for streams of
// any length: each direction has written or still queues exactly what it has read,
// pairs do not interfere, a pair that neither fails nor times out delivers every
// byte before it closes, each socket is closed once, and no wake-up is lost. Each
// event is proved for the slot that it touches and any one other. Nothing is proved
// about progress or time.
//
// Only tested: this package, with real traffic on loopback.
//
// Assumed: the kernel's sockets keep the contracts of [core.Sockets] and
// [core.System]. docs/claims.md lists the assumptions.
package relay

import (
	"math"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// Stats is a snapshot of a server's counters. Accepted is the sum of Open and
// the five counters that follow it.
type Stats struct {
	Accepted     uint64 `json:"accepted"`
	Open         uint64 `json:"open"`
	Completed    uint64 `json:"completed"`     // both streams ended, and were passed on whole
	Failed       uint64 `json:"failed"`        // a socket was reset or gave an error
	Unreachable  uint64 `json:"unreachable"`   // no upstream address answered
	TimedOut     uint64 `json:"timed_out"`     // idle for too long
	CutOff       uint64 `json:"cut_off"`       // still open when the drain ran out
	Starved      uint64 `json:"starved"`       // times that accepting paused for lack of descriptors
	ForwardBytes uint64 `json:"forward_bytes"` // written to upstreams
	ReverseBytes uint64 `json:"reverse_bytes"` // written to clients
}

// A Server is a relay that listens. Its methods may be called from any goroutine.
type Server struct {
	addr    net.Addr
	start   time.Time
	serve   func() error
	reports []*report // one for each loop

	drainMu sync.Mutex // for writers
	drainBy atomic.Int64
}

// A report is what one loop last published.
type report struct {
	mu       sync.Mutex
	open     int
	counters core.Counters
}

const never = core.Time(math.MaxInt64)

// Addr returns the address that the server listens on.
func (s *Server) Addr() net.Addr { return s.addr }

// Serve relays until a drain has finished, or the system fails it. A further
// call waits for the first, and returns the same.
func (s *Server) Serve() error { return s.serve() }

// Drain stops accepting and gives the open connections grace to finish, after
// which they are reset. It returns at once. A later call can only shorten the wait.
func (s *Server) Drain(grace time.Duration) {
	now := s.now()
	by := now + min(max(core.Time(grace), 0), never-1-now)
	s.drainMu.Lock()
	defer s.drainMu.Unlock()
	s.drainBy.Store(min(s.drainBy.Load(), int64(by)))
}

// Stats returns the counters as they were when each loop last went to wait.
func (s *Server) Stats() Stats {
	var total Stats
	for _, r := range s.reports {
		r.mu.Lock()
		open, c := r.open, r.counters
		r.mu.Unlock()
		total.Accepted += c.Accepted
		total.Open += uint64(open)
		total.Completed += c.Completed
		total.Failed += c.Failed
		total.Unreachable += c.Unreachable
		total.TimedOut += c.TimedOut
		total.CutOff += c.CutOff
		total.Starved += c.Starved
		total.ForwardBytes += c.ForwardBytes
		total.ReverseBytes += c.ReverseBytes
	}
	return total
}

func (s *Server) now() core.Time { return core.Time(time.Since(s.start)) }
