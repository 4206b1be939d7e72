//go:build unix

package relay

import (
	"errors"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// sockets is core.Sockets on non-blocking descriptors.
type sockets struct{}

func (sockets) Read(conn core.Conn, buf []byte, off, n int) (int, core.Outcome) {
	if !inRange(buf, off, n) {
		return 0, core.InvalidRange
	}
	count, err := read(int(conn), buf[off:off+n])
	return count, outcomeOf(err)
}

func (sockets) Write(conn core.Conn, buf []byte, off, n int) (int, core.Outcome) {
	if !inRange(buf, off, n) {
		return 0, core.InvalidRange
	}
	count, err := write(int(conn), buf[off:off+n])
	return count, outcomeOf(err)
}

func (sockets) Shutdown(conn core.Conn) core.Outcome {
	return outcomeOf(unix.Shutdown(int(conn), unix.SHUT_WR))
}

func inRange(buf []byte, off, n int) bool { return off >= 0 && n > 0 && n <= len(buf)-off }

func outcomeOf(err error) core.Outcome {
	switch {
	case err == nil:
		return core.Done
	case errors.Is(err, unix.EAGAIN):
		return core.WouldBlock
	case errors.Is(err, unix.EINTR):
		return core.Interrupted
	}
	return core.Failed
}
