//go:build unix

package relay

import (
	"fmt"
	"net"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// tick is how often the table is swept, and so how late a deadline can be.
const tick = core.Time(100 * time.Millisecond)

// A loop hands one table its events. Loops share the listener and nothing else.
type loop struct {
	server    *Server
	system    *system
	table     *core.Table
	report    report
	nextSweep core.Time
}

func newLoop(
	server *Server, listener *net.TCPListener, upstreams []netip.AddrPort, newPoller pollerMaker,
	geometry core.Geometry, timeouts core.Timeouts,
) (*loop, error) {
	sys, err := newSystem(listener, upstreams, newPoller)
	if err != nil {
		return nil, failed("watch the listener", err, "raise the limit on open files")
	}
	buffer, err := mapBuffer(geometry.BufferSize())
	if err != nil {
		sys.close()
		return nil, failed(fmt.Sprintf("reserve %d bytes of address space", geometry.BufferSize()), err, "use fewer slots or smaller regions")
	}
	return &loop{server: server, system: sys, table: core.NewTable(sys, geometry, timeouts, buffer)}, nil
}

func (l *loop) run() error {
	defer l.close()
	for now := l.server.now(); !l.table.Drained(); l.publish() {
		events, clients, err := l.system.poller.wait(max(time.Duration(l.nextSweep-now), 0))
		now = l.server.now()
		if err != nil {
			l.server.Drain(0)
			l.table.Drain(now)
			l.sweep(now)
			l.publish()
			return failed("wait for sockets", err, "start the relay again")
		}
		if drainBy := core.Time(l.server.drainBy.Load()); drainBy != never {
			l.table.Drain(drainBy)
			l.system.closeListener()
		}
		for _, e := range events {
			l.table.Ready(e.token, e.ready, now)
		}
		// A quiet loop takes one client at a time, which spreads them over the
		// loops. A busy one comes round less often, and so takes more.
		for quota := 1 + len(events)/8; clients && quota > 0; quota-- {
			clients = l.table.Accept(now)
		}
		if now >= l.nextSweep {
			l.sweep(now)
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

func (l *loop) publish() {
	l.report.mu.Lock()
	defer l.report.mu.Unlock()
	l.report.open, l.report.counters = l.table.Open, l.table.Counters
}

func (l *loop) close() {
	l.system.close()
	_ = unix.Munmap(l.table.Buffer) // it fails only on what was not mapped
}
