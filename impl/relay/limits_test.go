//go:build unix

package relay

import (
	"errors"
	"io"
	"math"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestIdleTimeout(t *testing.T) {
	eachPoller(t, func(r rig) {
		config := r2b()
		config.IdleTimeout = 50 * time.Millisecond
		listener := listenLocal(r.T)
		server := r.relay(config, listener.Addr())
		start := time.Now()
		wantTurnedAway(r.T, server)
		if waited := time.Since(start); waited < config.IdleTimeout {
			r.Errorf("reset after only %v", waited)
		}
		wantStats(r.T, server, Stats{Accepted: 1, TimedOut: 1})
	})
}

func TestDrainLetsConnectionsFinish(t *testing.T) {
	eachPoller(t, func(r rig) {
		server, client, upstream := r.joined(r2b())
		server.Drain(math.MaxInt64)
		eventually(r.T, "the port is free", func() bool {
			successor, err := net.Listen("tcp", server.Addr().String())
			return err == nil && successor.Close() == nil
		})
		pass(r.T, client, upstream, "still here")
		check(r, sendAll(client, nil))
		check(r, sendAll(upstream, []byte("bye")))
		check(r, receiveAll(client, []byte("bye")))
		check(r, server.Serve())
		wantStats(r.T, server, Stats{Accepted: 1, Completed: 1, ForwardBytes: 10, ReverseBytes: 3})
	})
}

func TestDrainIsBounded(t *testing.T) {
	eachPoller(t, func(r rig) {
		server, client, upstream := r.joined(r2b())
		server.Drain(10 * time.Millisecond)
		server.Drain(time.Hour)
		wantReset(r.T, client)
		wantReset(r.T, upstream)
		check(r, server.Serve())
		wantStats(r.T, server, Stats{Accepted: 1, CutOff: 1})
	})
}

// A spy counts a poller's wake-ups, and can make it fail.
type spy struct {
	poller
	wakeUps *atomic.Int64
	broken  *atomic.Bool
}

func (s spy) wait(timeout time.Duration) ([]event, bool, error) {
	s.wakeUps.Add(1)
	if s.broken.Load() {
		return nil, false, io.ErrClosedPipe
	}
	return s.poller.wait(timeout)
}

func (r rig) spied() (rig, spy) {
	s := spy{wakeUps: new(atomic.Int64), broken: new(atomic.Bool)}
	return rig{r.T, func(listener int) (poller, error) {
		inner, err := r.newPoller(listener)
		return spy{inner, s.wakeUps, s.broken}, err
	}}, s
}

// wantRest fails if the loop never slows to a few wake-ups a tick.
func (s spy) wantRest(t *testing.T) {
	t.Helper()
	eventually(t, "the loop rests", func() bool {
		before := s.wakeUps.Load()
		time.Sleep(2 * time.Duration(tick))
		wakeUps := s.wakeUps.Load() - before
		return 1 <= wakeUps && wakeUps <= 10
	})
}

// The kernel reports a hang-up unasked, which must not wake a loop that can do
// nothing about it. Nor must a client for which there is no slot.
func TestNoSpin(t *testing.T) {
	eachPoller(t, func(r rig) {
		r, spy := r.spied()
		config := r2b()
		config.Slots = 1
		server, client, upstream := r.joined(config)
		check(r, sendAll(client, nil))
		check(r, receiveAll(upstream, nil))
		reset(client)
		dial(r.T, server.Addr())
		spy.wantRest(r.T)
	})
}

func TestBrokenPollerResetsEveryone(t *testing.T) {
	r, spy := rig{t, nativePoller}.spied()
	listener := listenLocal(t)
	server := r.unstarted(r2b(), listener.Addr())
	go func() { _ = server.Serve() }() // the next call returns the same
	client, upstream := dial(t, server.Addr()), acceptOne(t, listener)
	spy.broken.Store(true)
	if err := server.Serve(); !errors.Is(err, fault.Network) || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Serve returned %v", err)
	}
	wantReset(t, client)
	wantReset(t, upstream)
}

func TestNoAllocationPerTransfer(t *testing.T) {
	eachPoller(t, func(r rig) {
		_, client, upstream := r.joined(DefaultConfig())
		message := make([]byte, 1)
		// AllocsPerRun counts the whole process, and so the relay's goroutine.
		allocations := testing.AllocsPerRun(500, func() {
			_, sendErr := client.Write(message)
			_, receiveErr := upstream.Read(message)
			check(r.T, errors.Join(sendErr, receiveErr))
		})
		if allocations != 0 {
			r.Errorf("%v allocations for each transfer", allocations)
		}
	})
}

func TestBadConfig(t *testing.T) {
	taken := listenLocal(t).Addr().String()
	for _, test := range []struct {
		change func(*Config)
		code   fault.Code
		says   string
	}{
		{func(c *Config) { c.Slots = 0 }, fault.ConfigInvalid, "0 slots"},
		{func(c *Config) { c.Slots = 65537 }, fault.ConfigInvalid, "1 to 65536 slots"},
		{func(c *Config) { c.RegionSize = 3000 }, fault.ConfigInvalid, "power of two"},
		{func(c *Config) { c.RegionSize = 0 }, fault.ConfigInvalid, "power of two"},
		{func(c *Config) { c.RegionSize = -4096 }, fault.ConfigInvalid, "power of two"},
		{func(c *Config) { c.Slots, c.RegionSize = 65536, 16<<20 }, fault.ConfigInvalid, "2*slots*region"},
		{func(c *Config) { c.Loops = 0 }, fault.ConfigInvalid, "0 loops"},
		{func(c *Config) { c.ConnectTimeout = 0 }, fault.ConfigInvalid, "connect timeout"},
		{func(c *Config) { c.IdleTimeout = -1 }, fault.ConfigInvalid, "idle timeout"},
		{func(c *Config) { c.Listen = "8080" }, fault.ConfigInvalid, "HOST:PORT"},
		{func(c *Config) { c.Listen = "127.0.0.1:65536" }, fault.ConfigInvalid, "0 for any free one"},
		{func(c *Config) { c.Listen = "127.0.0.1:" }, fault.ConfigInvalid, "0 for any free one"},
		{func(c *Config) { c.To = "::1:80" }, fault.ConfigInvalid, "[::1]:8080"},
		{func(c *Config) { c.To = "127.0.0.1:0" }, fault.ConfigInvalid, "1 to 65535"},
		{func(c *Config) { c.To = "127.0.0.1:65536" }, fault.ConfigInvalid, "1 to 65535"},
		{func(c *Config) { c.To = "no such name:80" }, fault.Network, "resolve"},
		{func(c *Config) { c.Listen = taken }, fault.Network, "in use"},
	} {
		config := r2b()
		config.Listen, config.To = "127.0.0.1:0", taken
		test.change(&config)
		if _, err := Listen(t.Context(), config); !errors.Is(err, test.code) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%+v: got %v, want %s with %q", config, err, test.code, test.says)
		}
	}
}

func TestLoopsShareOutEverySlot(t *testing.T) {
	config := r2b()
	for config.Slots = 1; config.Slots < 20; config.Slots++ {
		for config.Loops = 1; config.Loops < 8; config.Loops++ {
			shares, _, err := config.plan()
			check(t, err)
			total := 0
			for _, share := range shares {
				total += share.Slots()
			}
			if total != config.Slots || shares[0].Slots() == 0 {
				t.Errorf("%d slots over %d loops: %v", config.Slots, config.Loops, shares)
			}
		}
	}
}

func TestLeadsBack(t *testing.T) {
	for _, test := range []struct {
		upstream, listener string
		want               bool
	}{
		{"127.0.0.1:80", "127.0.0.1:80", true},
		{"127.0.0.1:80", "[::ffff:127.0.0.1]:80", true},
		{"127.0.0.1:80", "[::]:80", true},
		{"127.0.0.1:81", "127.0.0.1:80", false},
		{"127.0.0.2:80", "127.0.0.1:80", false},
		{"192.0.2.1:80", "[::]:80", false},
	} {
		if got := leadsBack(netip.MustParseAddrPort(test.upstream), netip.MustParseAddrPort(test.listener)); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
