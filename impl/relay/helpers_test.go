//go:build unix

package relay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It only turns a hang into a failure.
const patience = 2 * time.Minute

// A rig runs relays with one kind of poller.
type rig struct {
	*testing.T
	newPoller pollerMaker
}

func eachPoller(t *testing.T, test func(rig)) {
	t.Run("native", func(t *testing.T) { test(rig{t, nativePoller}) })
	t.Run("poll", func(t *testing.T) { test(rig{t, newPoll}) })
}

// r2b is the geometry of the claim of 58, whose small regions fill all the time.
func r2b() Config {
	config := DefaultConfig()
	config.Slots, config.RegionSize, config.Loops = 8, 2048, 2
	return config
}

func (r rig) relay(config Config, upstreams ...net.Addr) *Server {
	r.Helper()
	server := r.unstarted(config, upstreams...)
	serve(r.T, server)
	return server
}

func (r rig) unstarted(config Config, upstreams ...net.Addr) *Server {
	r.Helper()
	config.Listen = "127.0.0.1:0"
	var addresses []netip.AddrPort
	for _, upstream := range upstreams {
		addresses = append(addresses, netip.MustParseAddrPort(upstream.String()))
	}
	server, err := listen(r.Context(), config, addresses, r.newPoller)
	check(r.T, err)
	return server
}

// joined returns the two ends of one connection through a new relay.
func (r rig) joined(config Config) (server *Server, client, upstream *net.TCPConn) {
	r.Helper()
	listener := listenLocal(r.T)
	server = r.relay(config, listener.Addr())
	return server, dial(r.T, server.Addr()), acceptOne(r.T, listener)
}

func serve(t *testing.T, server *Server) {
	go func() { _ = server.Serve() }() // the next call returns the same
	t.Cleanup(func() {
		server.Drain(0)
		check(t, server.Serve())
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listenLocal(t *testing.T) *net.TCPListener {
	t.Helper()
	listener, err := listenOn(t, "127.0.0.1:0")
	check(t, err)
	return listener
}

func listenOn(t *testing.T, address string) (*net.TCPListener, error) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	listener, err := config.Listen(t.Context(), "tcp", address)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { listener.Close() })
	return listener.(*net.TCPListener), nil
}

func dial(t *testing.T, to net.Addr) *net.TCPConn {
	t.Helper()
	conn, err := net.DialTimeout("tcp", to.String(), patience)
	return adopt(t, conn, err)
}

func acceptOne(t *testing.T, listener *net.TCPListener) *net.TCPConn {
	t.Helper()
	check(t, listener.SetDeadline(time.Now().Add(patience)))
	conn, err := listener.Accept()
	return adopt(t, conn, err)
}

func adopt(t *testing.T, conn net.Conn, err error) *net.TCPConn {
	t.Helper()
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	check(t, conn.SetDeadline(time.Now().Add(patience)))
	return conn.(*net.TCPConn)
}

// refusing returns an address that the test holds and on which nothing listens:
// the local end of a connection.
func refusing(t *testing.T) net.Addr { return dial(t, listenLocal(t).Addr()).LocalAddr() }

// echo serves the listener until the test ends.
func echo(t *testing.T, listener *net.TCPListener) {
	var handlers sync.WaitGroup
	handlers.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			handlers.Go(func() {
				defer conn.Close()
				// Hiding the types keeps io.Copy from opening pipes to splice through.
				_, _ = io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{conn})
			})
		}
	})
	t.Cleanup(func() {
		listener.Close()
		handlers.Wait()
	})
}

func reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0)
	conn.Close()
}

func noise(seed uint64, n int) []byte {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	data := make([]byte, n)
	_, _ = rand.NewChaCha8(key).Read(data)
	return data
}

// sendAll sends data and then the end of the stream.
func sendAll(conn *net.TCPConn, data []byte) error {
	if _, err := conn.Write(data); err != nil {
		return err
	}
	return conn.CloseWrite()
}

// receiveAll expects want and then the end of the stream.
func receiveAll(conn net.Conn, want []byte) error {
	got, err := io.ReadAll(conn)
	if err != nil || !bytes.Equal(got, want) {
		return fmt.Errorf("got %d bytes, which are not the %d sent: %w", len(got), len(want), err)
	}
	return nil
}

// pass sends a short message and expects it at the other end.
func pass(t *testing.T, from, to net.Conn, message string) {
	t.Helper()
	_, err := io.WriteString(from, message)
	check(t, err)
	got := make([]byte, len(message))
	_, err = io.ReadFull(to, got)
	if err != nil || string(got) != message {
		t.Fatalf("got %q, %v; want %q", got, err, message)
	}
}

func wantReset(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := io.ReadAll(conn); !errors.Is(err, syscall.ECONNRESET) {
		t.Fatalf("the stream ended with %v, want a reset", err)
	}
}

// wantTurnedAway expects a reset, which may come before the dial has returned.
func wantTurnedAway(t *testing.T, server *Server) {
	t.Helper()
	if conn, err := net.Dial("tcp", server.Addr().String()); !errors.Is(err, syscall.ECONNRESET) {
		wantReset(t, adopt(t, conn, err))
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// wantStats waits for the relay to have no open connection, and compares.
func wantStats(t *testing.T, server *Server, want Stats) {
	t.Helper()
	eventually(t, "every connection has ended", func() bool {
		got := server.Stats()
		return got.Accepted >= want.Accepted && got.Open == 0
	})
	if got := server.Stats(); got != want {
		t.Fatalf("counters:\n got %+v\nwant %+v", got, want)
	}
}
