//go:build unix

package relay

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/checkrelay/checkrelay/impl/fault"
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

func listen(ctx context.Context, config Config, upstreams []netip.AddrPort, newPoller pollerMaker) (*Server, error) {
	geometries, timeouts, err := config.plan()
	if err != nil {
		return nil, err
	}
	listener, err := bind(ctx, config.Listen, upstreams)
	if err != nil {
		return nil, err
	}
	defer listener.Close()

	s := &Server{addr: listener.Addr(), start: time.Now()}
	s.drainBy.Store(int64(never))
	var loops []*loop
	for _, geometry := range geometries {
		l, err := newLoop(s, listener, upstreams, newPoller, geometry, timeouts)
		if err != nil {
			for _, l := range loops {
				l.close()
			}
			return nil, err
		}
		loops, s.reports = append(loops, l), append(s.reports, &l.report)
	}
	s.serve = sync.OnceValue(func() error {
		var g errgroup.Group
		for _, l := range loops {
			g.Go(l.run)
		}
		return g.Wait()
	})
	return s, nil
}

func bind(ctx context.Context, address string, upstreams []netip.AddrPort) (*net.TCPListener, error) {
	_, service, err := net.SplitHostPort(address)
	if err != nil {
		return nil, badAddress("listening", address)
	}
	// No port is more likely an unset variable than a wish for any.
	if _, err := net.DefaultResolver.LookupPort(ctx, "tcp", service); err != nil || service == "" {
		return nil, invalid("the listening port is "+strconv.Quote(service), "give a port from 1 to 65535, or 0 for any free one")
	}
	var config net.ListenConfig
	config.SetMultipathTCP(false) // the socket contract is tested for plain TCP
	listener, err := config.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, failed("listen", err, "choose another address or port")
	}
	for _, upstream := range upstreams {
		if leadsBack(upstream, listener.Addr().(*net.TCPAddr).AddrPort()) {
			listener.Close()
			return nil, invalid("the upstream "+upstream.String()+" is the relay itself", "listen on another port")
		}
	}
	return listener.(*net.TCPListener), nil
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
