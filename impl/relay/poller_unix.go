//go:build unix

package relay

import (
	"time"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// A poller reports conditions for as long as they hold. Both epoll and poll
// report a hang-up even if nothing was asked for, so a socket that is watched
// for nothing is taken out of the set.
type poller interface {
	watch(fd int, token core.Token, from, to core.Readiness) error
	// forget is told of each descriptor that is about to be closed.
	forget(fd int)
	// watchListener leaves any failure for wait to return.
	watchListener(on bool)
	// wait also says whether clients are waiting. The events last until the next call.
	wait(timeout time.Duration) (events []event, clients bool, err error)
	close()
}

type pollerMaker func(listener int) (poller, error)

type event struct {
	token core.Token
	ready core.Readiness
}

// flags is how a poller spells the three conditions.
type flags struct{ readable, writable, hangup uint32 }

func (f flags) encode(interest core.Readiness) (bits uint32) {
	if interest&core.Readable != 0 {
		bits |= f.readable
	}
	if interest&core.Writable != 0 {
		bits |= f.writable
	}
	return bits
}

func (f flags) decode(bits uint32) (ready core.Readiness) {
	if bits&f.readable != 0 {
		ready |= core.Readable
	}
	if bits&f.writable != 0 {
		ready |= core.Writable
	}
	if bits&f.hangup != 0 {
		ready |= core.Hangup
	}
	return ready
}

// milliseconds rounds up, so that a short wait is not a spin.
func milliseconds(d time.Duration) int { return int((d + time.Millisecond - 1) / time.Millisecond) }
