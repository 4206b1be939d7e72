//go:build unix

package relay

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

var pollFlags = flags{unix.POLLIN, unix.POLLOUT, unix.POLLHUP | unix.POLLERR | unix.POLLNVAL}

// A poll is the poller of systems without epoll. Each wait takes time in
// proportion to the sockets watched. It is built on Linux too, to be tested there.
type poll struct {
	listener int
	fds      []unix.PollFd
	tokens   []core.Token // of fds
	index    map[int]int  // into fds, by descriptor
	events   []event
}

func newPoll(listener int) (poller, error) {
	return &poll{listener: listener, index: map[int]int{}}, nil
}

func (p *poll) watch(fd int, token core.Token, from, to core.Readiness) error {
	if from != 0 {
		p.forget(fd)
	}
	if to != 0 {
		p.add(fd, token, to)
	}
	return nil
}

func (p *poll) add(fd int, token core.Token, interest core.Readiness) {
	p.index[fd] = len(p.fds)
	p.fds = append(p.fds, unix.PollFd{Fd: int32(fd), Events: int16(pollFlags.encode(interest))})
	p.tokens = append(p.tokens, token)
}

func (p *poll) forget(fd int) {
	i, watched := p.index[fd]
	if !watched {
		return
	}
	last := len(p.fds) - 1
	p.fds[i], p.tokens[i] = p.fds[last], p.tokens[last]
	p.index[int(p.fds[i].Fd)] = i
	p.fds, p.tokens = p.fds[:last], p.tokens[:last]
	delete(p.index, fd)
}

func (p *poll) watchListener(on bool) {
	if on {
		p.add(p.listener, core.Token{Slot: core.NoSlot}, core.Readable)
		return
	}
	p.forget(p.listener)
}

func (p *poll) wait(timeout time.Duration) (events []event, clients bool, err error) {
	if _, err := unix.Poll(p.fds, milliseconds(timeout)); errors.Is(err, unix.EINTR) || errors.Is(err, unix.EAGAIN) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	p.events = p.events[:0]
	for i, fd := range p.fds {
		switch {
		case fd.Revents == 0:
		case p.tokens[i].Slot == core.NoSlot:
			clients = true
		default:
			p.events = append(p.events, event{p.tokens[i], pollFlags.decode(uint32(fd.Revents))})
		}
	}
	return p.events, clients, nil
}

func (p *poll) close() {}
