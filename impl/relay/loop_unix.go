//go:build unix

package relay

import (
	"time"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

const (
	// tick is how often the table is swept, and so how late a deadline can be.
	tick = core.Time(100 * time.Millisecond)
	// acceptBatch bounds the clients taken between two rounds of transfers.
	acceptBatch = 64
)

// A loop hands the table its events.
type loop struct {
	server    *Server
	system    *system
	table     *core.Table
	nextSweep core.Time
}

func (l *loop) run() error {
	for now := l.server.now(); !l.table.Drained(); {
		events, clients, err := l.system.poller.wait(max(time.Duration(l.nextSweep-now), 0))
		now = l.server.now()
		if err != nil {
			l.table.Drain(now)
			l.sweep(now)
			l.report()
			return failed("wait for sockets", err, "start the relay again")
		}
		for _, e := range events {
			l.table.Ready(e.token, e.ready, now)
		}
		for taken := 0; clients && taken < acceptBatch; taken++ {
			clients = l.table.Accept(now)
		}
		if now >= l.nextSweep {
			l.sweep(now)
		}
		if drainBy := l.report(); drainBy != never {
			l.table.Drain(drainBy)
			l.system.closeListener()
		}
	}
	return nil
}

// sweep is the only scan of the table. It stops at the most slots that were
// ever open at once.
func (l *loop) sweep(now core.Time) {
	for index := range l.table.Used {
		l.table.Sweep(index, now)
	}
	l.table.Resume()
	l.nextSweep = now + tick
}

// report publishes the counters, and returns when a drain should end.
func (l *loop) report() (drainBy core.Time) {
	s := l.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open, s.counters = l.table.Open, l.table.Counters
	return s.drainBy
}
