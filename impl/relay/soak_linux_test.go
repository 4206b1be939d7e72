package relay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	soakConnections = flag.Int("soak.connections", 2000, "connections that TestSoak makes")
	soakSlots       = flag.Int("soak.slots", 100, "slots of its relay; half as many clients again are kept waiting")
	soakBytes       = flag.Int("soak.bytes", 1<<16, "the most that one end of a connection sends")
)

// A part is what one end of a connection does.
type part struct {
	data     []byte
	resetAt  int  // the bytes after which it resets the connection, or -1
	listens  bool // it sends only after the other end has half-closed
	stalls   time.Duration
	maxChunk int
}

// script returns the two parts of a connection. Both ends derive them from its
// number, which the client sends first.
func script(number uint64) (client, upstream part) {
	rng := rand.New(rand.NewPCG(number, 0))
	draw := func() part {
		p := part{data: noise(rng.Uint64(), rng.IntN(*soakBytes+1)>>rng.IntN(8)), resetAt: -1, maxChunk: 512 << rng.IntN(12)}
		if rng.IntN(10) == 0 {
			p.resetAt = rng.IntN(len(p.data) + 1)
		}
		switch stall := rng.IntN(200); {
		case stall == 0:
			p.stalls = 1200 * time.Millisecond // long enough for a sweep to release memory
		case stall < 40:
			p.stalls = time.Duration(stall) * time.Millisecond
		}
		return p
	}
	client, upstream = draw(), draw()
	order := rng.IntN(4)
	client.listens, upstream.listens = order == 0, order == 1
	return client, upstream
}

// play returns an error if a wrong byte arrives, if a cut stream looks whole, or
// if a connection that nobody reset fails.
func (p part) play(conn *net.TCPConn, peer part) error {
	defer conn.Close()
	var got []byte
	var readErr error
	received := make(chan struct{})
	go func() {
		defer close(received)
		time.Sleep(p.stalls)
		got, readErr = io.ReadAll(conn)
	}()
	if p.listens {
		<-received
	}
	writeErr := p.send(conn)
	<-received

	switch err := errors.Join(readErr, writeErr); {
	case !bytes.HasPrefix(peer.data, got):
		return errors.New("a wrong byte arrived")
	case errors.Is(err, os.ErrDeadlineExceeded), err != nil && p.resetAt < 0 && peer.resetAt < 0:
		return err
	case err == nil && (len(got) < len(peer.data) || peer.resetAt >= 0):
		// A write may take the reset's error, so only an end that saw none is judged.
		return fmt.Errorf("a clean end after %d of %d bytes", len(got), len(peer.data))
	}
	return nil
}

func (p part) send(conn *net.TCPConn) error {
	data := p.data
	if p.resetAt >= 0 {
		data = data[:p.resetAt]
	}
	for len(data) > 0 {
		n, err := conn.Write(data[:min(len(data), p.maxChunk)])
		if err != nil {
			return err
		}
		data = data[n:]
	}
	if p.resetAt >= 0 {
		reset(conn)
		return net.ErrClosed
	}
	return conn.CloseWrite()
}

func soakClient(to net.Addr, number uint64) error {
	conn, err := net.DialTimeout("tcp", to.String(), patience)
	if err != nil {
		return err
	}
	_ = conn.SetDeadline(time.Now().Add(patience))
	if err := binary.Write(conn, binary.BigEndian, number); err != nil {
		conn.Close()
		return err
	}
	client, upstream := script(number)
	return client.play(conn.(*net.TCPConn), upstream)
}

func soakUpstream(conn *net.TCPConn) error {
	_ = conn.SetDeadline(time.Now().Add(patience))
	var number uint64
	if binary.Read(conn, binary.BigEndian, &number) != nil {
		reset(conn) // the client reports this, unless it was the one to reset
		return nil
	}
	client, upstream := script(number)
	if err := upstream.play(conn, client); err != nil {
		return fmt.Errorf("upstream of connection %d: %w", number, err)
	}
	return nil
}

func TestSoak(t *testing.T) {
	eachPoller(t, func(r rig) {
		listener := listenLocal(r.T)
		before := openDescriptors(r.T)
		config := DefaultConfig()
		config.Slots, config.RegionSize = *soakSlots, 1<<14
		server := r.relay(config, listener.Addr())

		soak(r.T, server, listener)
		stats := server.Stats()
		r.Logf("%+v", stats)
		if stats.Accepted != stats.Completed+stats.Failed+stats.Unreachable || stats.Failed == 0 || stats.Completed < stats.Failed {
			r.Errorf("the counters do not add up: %+v", stats)
		}

		// No slot has leaked if all can be taken at once.
		var conns []*net.TCPConn
		for range config.Slots {
			conns = append(conns, dial(r.T, server.Addr()))
		}
		eventually(r.T, "every slot is taken", func() bool { return server.Stats().Open == uint64(config.Slots) })
		for _, conn := range conns {
			conn.Close()
		}
		server.Drain(0)
		check(r, server.Serve())
		if after := openDescriptors(r.T); after != before {
			r.Errorf("%d descriptors were open before, and %d after", before, after)
		}
	})
}

func soak(t *testing.T, server *Server, listener *net.TCPListener) {
	var upstreams errgroup.Group
	var acceptor sync.WaitGroup
	acceptor.Go(func() {
		for conn, err := listener.AcceptTCP(); err == nil; conn, err = listener.AcceptTCP() {
			upstreams.Go(func() error { return soakUpstream(conn) })
		}
	})
	var clients errgroup.Group
	var failed atomic.Bool
	clients.SetLimit(*soakSlots * 3 / 2)
	for number := uint64(0); number < uint64(*soakConnections) && !failed.Load(); number++ {
		clients.Go(func() error {
			if err := soakClient(server.Addr(), number); err != nil {
				failed.Store(true)
				return fmt.Errorf("client of connection %d: %w", number, err)
			}
			return nil
		})
	}
	check(t, clients.Wait())
	eventually(t, "every connection has ended", func() bool {
		stats := server.Stats()
		return stats.Accepted == uint64(*soakConnections) && stats.Open == 0
	})
	check(t, listener.SetDeadline(time.Now()))
	acceptor.Wait()
	check(t, upstreams.Wait())
}
