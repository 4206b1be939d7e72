// Package review serves the page on which a person decides proposals and
// approvals, and reads the ledger. See docs/review.md.
//
// The server keeps no state of its own: every answer comes from the workspace
// and its ledger, which other processes write.
package review

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

// A Server is a loopback port, and the token that opens the page on it.
type Server struct {
	listener net.Listener
	token    string
}

// Listen takes a loopback address, as HOST:PORT, and draws a new token. Any
// other address is E_CONFIG_INVALID.
func Listen(address string) (*Server, error) {
	at, err := loopback(address)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(at))
	if err != nil {
		return nil, fault.New(fault.Network, "serve the page", err.Error(), "choose another port, or port 0 for a free one")
	}
	return &Server{listener: listener, token: rand.Text()}, nil
}

// loopback looks up no name, so that no resolver has a say in where the page is.
func loopback(address string) (netip.AddrPort, error) {
	numeric := address
	if port, ok := strings.CutPrefix(address, "localhost:"); ok {
		numeric = "127.0.0.1:" + port
	}
	at, err := netip.ParseAddrPort(numeric)
	if err != nil || !at.Addr().IsLoopback() {
		return at, fault.New(fault.ConfigInvalid, "serve the page", fmt.Sprintf("%.80q is not a loopback address with a port", address),
			"give one such as 127.0.0.1:7070; from another machine, forward that port over SSH")
	}
	return at, nil
}

// URL returns the page's address, which holds the token.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Close gives up the port.
func (s *Server) Close() error { return s.listener.Close() }

// shutdownGrace is how long requests get to end. A save that is cut short all
// the same is finished by whoever next takes the document's lock.
const shutdownGrace = 2 * time.Second

// Serve shows box on the page until ctx ends.
func (s *Server) Serve(ctx context.Context, box *toolbox.Box) error {
	server := &http.Server{
		Handler:           newGuard(s.listener.Addr().String(), s.token, routes(box)),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
