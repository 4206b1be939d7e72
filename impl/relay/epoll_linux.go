package relay

import (
	"errors"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

var epollFlags = flags{unix.EPOLLIN, unix.EPOLLOUT, unix.EPOLLHUP | unix.EPOLLERR}

// listenerKey is no socket's key: theirs are twice the slot, plus one for an upstream.
const listenerKey = -1

const (
	briskGap = 100 * time.Microsecond // a sleep shorter than this makes traffic brisk
	glance   = 30 * time.Microsecond
)

// An epoll keeps each token in the kernel, in the two words that x/sys names Fd
// and Pad.
type epoll struct {
	fd, listener int
	multicore    bool // on one core, looking would keep the peer from answering
	brisk        bool
	err          error
	raw          [256]unix.EpollEvent
	events       []event
}

func newEpoll(listener int) (poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	if err := unix.EpollCtl(fd, unix.EPOLL_CTL_ADD, listener, &unix.EpollEvent{Fd: listenerKey}); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return &epoll{fd: fd, listener: listener, multicore: runtime.GOMAXPROCS(0) > 1}, nil
}

func (e *epoll) watch(fd int, token core.Token, from, to core.Readiness) error {
	op := unix.EPOLL_CTL_MOD
	if from == 0 {
		op = unix.EPOLL_CTL_ADD
	} else if to == 0 {
		op = unix.EPOLL_CTL_DEL
	}
	key := int32(2 * token.Slot)
	if token.Upstream {
		key++
	}
	return unix.EpollCtl(e.fd, op, fd, &unix.EpollEvent{Events: epollFlags.encode(to), Fd: key, Pad: int32(token.Generation)})
}

// forget leaves it to close. A child process between fork and exec can put that
// off for a moment, and the core ignores the late events.
func (e *epoll) forget(int) {}

func (e *epoll) watchListener(on bool) {
	change := unix.EpollEvent{Fd: listenerKey}
	if on {
		change.Events = unix.EPOLLIN
	}
	e.err = errors.Join(e.err, unix.EpollCtl(e.fd, unix.EPOLL_CTL_MOD, e.listener, &change))
}

func (e *epoll) wait(timeout time.Duration) (events []event, clients bool, err error) {
	if e.err != nil {
		return nil, false, e.err
	}
	n, err := e.collect(timeout)
	if errors.Is(err, unix.EINTR) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	e.events = e.events[:0]
	for _, raw := range e.raw[:n] {
		if raw.Fd == listenerKey {
			clients = true
			continue
		}
		token := core.Token{Slot: int(raw.Fd / 2), Upstream: raw.Fd%2 == 1, Generation: uint32(raw.Pad)}
		e.events = append(e.events, event{token, epollFlags.decode(raw.Events)})
	}
	return e.events, clients, nil
}

// collect fills e.raw. While traffic is brisk it looks for a moment before it
// sleeps, because being woken takes longer than a nearby peer takes to answer.
func (e *epoll) collect(timeout time.Duration) (n int, err error) {
	start := time.Now()
	for e.brisk && n == 0 && time.Since(start) < glance {
		n, err = result(unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(e.fd), uintptr(unsafe.Pointer(&e.raw[0])), uintptr(len(e.raw)), 0, 0, 0))
	}
	if n == 0 {
		n, err = unix.EpollWait(e.fd, e.raw[:], milliseconds(timeout))
		e.brisk = e.multicore && n > 0 && time.Since(start) < briskGap
	}
	return n, err
}

func (e *epoll) close() { unix.Close(e.fd) }
