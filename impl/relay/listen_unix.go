//go:build unix

package relay

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// Listen resolves the upstream's addresses and starts to listen; ctx bounds only
// that. The caller must then call [Server.Serve], which frees everything at its end.
func Listen(ctx context.Context, config Config) (*Server, error) {
	upstreams, err := resolve(ctx, config.To)
	if err != nil {
		return nil, err
	}
	return listen(ctx, config, upstreams, nativePoller)
}

func listen(ctx context.Context, config Config, upstreams []netip.AddrPort, newPoller func(listener int) (poller, error)) (*Server, error) {
	geometry, err := config.geometry()
	if err != nil {
		return nil, err
	}
	timeouts, err := config.timeouts()
	if err != nil {
		return nil, err
	}
	sys := &system{listener: noFD, spare: noFD}
	addr, err := sys.open(ctx, config.Listen, upstreams, newPoller)
	if err != nil {
		sys.close()
		return nil, err
	}
	buffer, err := mapBuffer(geometry.BufferSize())
	if err != nil {
		sys.close()
		return nil, failed(fmt.Sprintf("reserve %d bytes of address space", geometry.BufferSize()), err, "use fewer slots or smaller regions")
	}
	s := &Server{addr: addr, start: time.Now(), drainBy: never}
	l := &loop{server: s, system: sys, table: core.NewTable(sys, geometry, timeouts, buffer)}
	s.serve = sync.OnceValue(func() error {
		defer unix.Munmap(buffer)
		defer sys.close()
		return l.run()
	})
	return s, nil
}

// open leaves whatever it did open for close, even if it fails.
func (s *system) open(ctx context.Context, address string, upstreams []netip.AddrPort, newPoller func(int) (poller, error)) (*net.TCPAddr, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, badAddress("listening", address)
	}
	var config net.ListenConfig
	config.SetMultipathTCP(false) // the socket contract is tested for plain TCP
	listener, err := config.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, failed("listen", err, "choose another address or port")
	}
	defer listener.Close()
	addr := listener.Addr().(*net.TCPAddr)

	for _, upstream := range upstreams {
		if leadsBack(upstream, addr.AddrPort()) {
			return nil, invalid("the upstream "+upstream.String()+" is the relay itself", "listen on another port")
		}
		s.upstreams = append(s.upstreams, newAddress(upstream))
	}
	if s.listener, err = detach(listener.(*net.TCPListener)); err != nil {
		return nil, failed("listen", err, "raise the limit on open files")
	}
	if s.poller, err = newPoller(s.listener); err != nil {
		return nil, failed("watch the listener", err, "raise the limit on open files")
	}
	return addr, nil
}

// detach returns a descriptor for the listener that Go's own poller does not
// watch. It stays non-blocking.
func detach(listener *net.TCPListener) (int, error) {
	raw, err := listener.SyscallConn()
	if err != nil {
		return noFD, err
	}
	fd := noFD
	var dupErr error
	err = raw.Control(func(original uintptr) { fd, dupErr = duplicate(int(original)) })
	return fd, errors.Join(err, dupErr)
}

// leadsBack spots the plain cases of a relay that would connect to itself until
// every slot was taken.
func leadsBack(upstream, listener netip.AddrPort) bool {
	to, at := upstream.Addr(), listener.Addr().Unmap()
	return upstream.Port() == listener.Port() && (to == at || at.IsUnspecified() && to.IsLoopback())
}

func resolve(ctx context.Context, address string) ([]netip.AddrPort, error) {
	host, service, err := net.SplitHostPort(address)
	if err != nil {
		return nil, badAddress("upstream", address)
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "tcp", service)
	if err != nil || port == 0 {
		return nil, invalid("the upstream's port is "+strconv.Quote(service), "give a port from 1 to 65535")
	}
	// As in net.Dial, no host, or the unspecified address, is this machine.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	ips, err := net.DefaultResolver.LookupIPAddr(ctx, host)
	if err != nil {
		return nil, failed("resolve the upstream", err, "check the name, or give an IP address")
	}
	upstreams := make([]netip.AddrPort, len(ips))
	for i, ip := range ips {
		addr, _ := netip.AddrFromSlice(ip.IP)
		upstreams[i] = netip.AddrPortFrom(addr.Unmap().WithZone(ip.Zone), uint16(port))
	}
	return upstreams, nil
}

func badAddress(role, address string) error {
	return invalid("the "+role+" address is "+strconv.Quote(address), "write HOST:PORT, such as localhost:8080 or [::1]:8080")
}

// failed reports what the network or the system refused.
func failed(action string, cause error, recovery string) error {
	err := fault.New(fault.Network, action, cause.Error(), recovery)
	err.Cause = cause
	return err
}
