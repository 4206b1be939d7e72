package relay

import (
	"net"
	"os"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// silent returns an address that never answers: Linux drops what it is sent
// while a listener's backlog is full.
func silent(t *testing.T) net.Addr {
	listener := listenLocal(t)
	fd, err := detach(listener)
	check(t, err)
	defer unix.Close(fd)
	check(t, unix.Listen(fd, 0))
	dial(t, listener.Addr())
	eventually(t, "the backlog is full", func() bool {
		n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return n == 1
	})
	return listener.Addr()
}

func TestConnectTimeout(t *testing.T) {
	eachPoller(t, func(r rig) {
		config := r2b()
		config.ConnectTimeout = 50 * time.Millisecond
		server := r.relay(config, silent(r.T))
		wantTurnedAway(r.T, server)
		wantStats(r.T, server, Stats{Accepted: 1, Unreachable: 1})

		listener := listenLocal(r.T)
		server = r.relay(config, silent(r.T), listener.Addr())
		pass(r.T, dial(r.T, server.Addr()), acceptOne(r.T, listener), "the next address answers")
	})
}

func openDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	check(t, err)
	return len(entries)
}

// exhaust takes every descriptor of the process but the given number, and
// returns a function that gives them back.
func exhaust(t *testing.T, leave int) (relieve func()) {
	var limit unix.Rlimit
	check(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	check(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: uint64(openDescriptors(t) + 64), Max: limit.Max}))
	var taken []int
	for fd, err := duplicate(0); err == nil; fd, err = duplicate(0) {
		taken = append(taken, fd)
	}
	for i := range leave {
		closeOnce(&taken[i])
	}
	relieve = func() {
		for i := range taken {
			closeOnce(&taken[i])
		}
		check(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &limit))
	}
	t.Cleanup(relieve)
	return relieve
}

// The shortage may strike the spare, the accept or the dial. In each case the
// clients wait, the loop rests, and nobody is dropped.
func TestDescriptorExhaustion(t *testing.T) {
	eachPoller(t, func(r rig) {
		for leave := range 4 {
			r.Run("", func(t *testing.T) {
				r, spy := rig{t, r.newPoller}.spied()
				listener := listenLocal(t)
				server := r.unstarted(r2b(), listener.Addr())
				var clients []*net.TCPConn
				for range 4 {
					clients = append(clients, dial(t, server.Addr()))
				}
				relieve := exhaust(t, leave)
				serve(t, server)
				eventually(t, "the relay is starved", func() bool { return server.Stats().Starved > 0 })
				spy.wantRest(t)
				relieve()

				echo(t, listener)
				for _, client := range clients {
					pass(t, client, client, "served")
					client.Close()
				}
				eventually(t, "all have completed", func() bool { return server.Stats().Completed == 4 })
			})
		}
	})
}

func TestReleaseGivesMemoryBack(t *testing.T) {
	const region = 1 << 18
	buf := mapped(t, 3*region)
	copy(buf, noise(1, len(buf)))
	new(system).Release(buf, region, region)

	pages := make([]byte, region/os.Getpagesize())
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&buf[region])), region, uintptr(unsafe.Pointer(&pages[0]))); errno != 0 {
		t.Fatal(errno)
	}
	for i, page := range pages {
		if page&1 != 0 {
			t.Fatalf("page %d of the region is still resident", i)
		}
	}
}
