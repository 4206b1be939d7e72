//go:build unix

package relay

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

const noFD = -1

// system is core.System on real sockets.
type system struct {
	sockets
	poller    poller
	listener  int
	upstreams []address
	// spare is held before each accept, and given up if the dial finds no
	// descriptor. So at the limit clients wait, instead of being taken and dropped.
	spare int
}

// descriptors is read-locked to make one, and locked to trade a spare for one, so
// that no other loop takes it in between.
var descriptors sync.RWMutex

func newSystem(listener *net.TCPListener, upstreams []netip.AddrPort, newPoller pollerMaker) (*system, error) {
	fd, err := detach(listener)
	if err != nil {
		return nil, err
	}
	s := &system{listener: fd, spare: noFD}
	if s.poller, err = newPoller(fd); err != nil {
		s.closeListener()
		return nil, err
	}
	sendAtOnce(fd) // accepted sockets inherit it
	for _, upstream := range upstreams {
		s.upstreams = append(s.upstreams, newAddress(upstream))
	}
	return s, nil
}

type address struct {
	family int
	socket unix.Sockaddr
}

func newAddress(to netip.AddrPort) address {
	ip, port := to.Addr(), int(to.Port())
	if ip.Is4() {
		return address{unix.AF_INET, &unix.SockaddrInet4{Addr: ip.As4(), Port: port}}
	}
	return address{unix.AF_INET6, &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: zoneIndex(ip.Zone())}}
}

// zoneIndex takes an interface's name or number.
func zoneIndex(zone string) uint32 {
	if named, err := net.InterfaceByName(zone); err == nil {
		return uint32(named.Index)
	}
	number, _ := strconv.ParseUint(zone, 10, 32)
	return uint32(number)
}

func (s *system) Accept() (core.Conn, core.Outcome) {
	descriptors.RLock()
	defer descriptors.RUnlock()
	if s.spare == noFD {
		var err error
		if s.spare, err = duplicate(s.listener); err != nil {
			return noFD, core.Failed
		}
	}
	fd, err := accept(s.listener)
	if errors.Is(err, unix.ECONNABORTED) {
		return noFD, core.Interrupted // that client gave up; the next is not affected
	}
	outcome := outcomeOf(err)
	if outcome == core.Failed {
		closeOnce(&s.spare) // with it, another loop may have enough
	}
	return core.Conn(fd), outcome
}

func (s *system) Dial(first int) (core.Conn, int, bool) {
	for i := first; i < len(s.upstreams); i++ {
		fd, err := s.socket(s.upstreams[i].family)
		if err != nil {
			continue
		}
		sendAtOnce(fd)
		// An interrupted connect goes on in the background, like one in progress.
		err = unix.Connect(fd, s.upstreams[i].socket)
		if err == nil || errors.Is(err, unix.EINPROGRESS) || errors.Is(err, unix.EINTR) {
			return core.Conn(fd), i + 1, true
		}
		unix.Close(fd)
	}
	return noFD, len(s.upstreams), false
}

func (s *system) socket(family int) (int, error) {
	descriptors.RLock()
	fd, err := socket(family)
	descriptors.RUnlock()
	if !errors.Is(err, unix.EMFILE) && !errors.Is(err, unix.ENFILE) {
		return fd, err
	}
	descriptors.Lock()
	defer descriptors.Unlock()
	closeOnce(&s.spare)
	return socket(family)
}

// sendAtOnce turns off Nagle's algorithm, as the peers have already chosen when
// to send. It fails only on a dead socket, which the next call finds out.
func sendAtOnce(fd int) { _ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1) }

func (s *system) Connected(conn core.Conn) core.Outcome {
	if errno, err := unix.GetsockoptInt(int(conn), unix.SOL_SOCKET, unix.SO_ERROR); err != nil || errno != 0 {
		return core.Failed
	}
	return core.Done
}

func (s *system) Watch(conn core.Conn, token core.Token, from, to core.Readiness) bool {
	return s.poller.watch(int(conn), token, from, to) == nil
}

func (s *system) WatchListener(on bool) { s.poller.watchListener(on) }

func (s *system) Close(conn core.Conn, reset bool) {
	if reset {
		// This too fails only if the connection is gone already.
		_ = unix.SetsockoptLinger(int(conn), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1})
	}
	s.poller.forget(int(conn))
	unix.Close(int(conn))
}

// Release keeps any page that the range shares with another region.
func (s *system) Release(buf []byte, off, n int) {
	page := os.Getpagesize()
	start, end := (off+page-1)/page*page, (off+n)/page*page
	if start < end {
		_ = unix.Madvise(buf[start:end], releaseAdvice) // at worst the memory stays
	}
}

// closeListener refuses new clients, and frees the port for a successor.
func (s *system) closeListener() {
	closeOnce(&s.listener)
	closeOnce(&s.spare)
}

func (s *system) close() {
	s.closeListener()
	s.poller.close()
}

func closeOnce(fd *int) {
	if *fd != noFD {
		unix.Close(*fd)
		*fd = noFD
	}
}

// duplicate returns noFD with any error.
func duplicate(fd int) (int, error) {
	duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return noFD, err
	}
	return duplicate, nil
}
