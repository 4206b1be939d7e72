//go:build unix

package relay

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// These tests hold the real socket layer to the contract that the proofs assume.

// rawPair returns a non-blocking socket, as the relay has them, and its peer.
func rawPair(t *testing.T) (core.Conn, *net.TCPConn) {
	listener := listenLocal(t)
	sys, err := newSystem(listener, nil, nativePoller)
	check(t, err)
	defer sys.close()
	if _, outcome := sys.Accept(); outcome != core.WouldBlock {
		t.Fatalf("Accept with no client: outcome %d", outcome)
	}
	peer := dial(t, listener.Addr())
	conn, outcome := persist(t, sys.Accept)
	if outcome != core.Done {
		t.Fatalf("Accept: outcome %d", outcome)
	}
	t.Cleanup(func() { unix.Close(int(conn)) })
	if on, err := unix.GetsockoptInt(int(conn), unix.IPPROTO_TCP, unix.TCP_NODELAY); on == 0 {
		t.Fatalf("the socket did not inherit TCP_NODELAY: %v", err)
	}
	return conn, peer
}

// persist repeats a call for as long as it does nothing.
func persist[T any](t *testing.T, call func() (T, core.Outcome)) (result T, outcome core.Outcome) {
	t.Helper()
	eventually(t, "the call does something", func() bool {
		result, outcome = call()
		return outcome != core.WouldBlock && outcome != core.Interrupted
	})
	return result, outcome
}

func TestReadLandsAtTheStartOfItsRangeAndNowhereElse(t *testing.T) {
	conn, peer := rawPair(t)
	buf := noise(1, 64)
	want := bytes.Clone(buf)
	if _, outcome := (sockets{}).Read(conn, buf, 8, 16); outcome != core.WouldBlock || !bytes.Equal(buf, want) {
		t.Fatalf("with nothing to read: outcome %d, buffer %x", outcome, buf)
	}
	rest := noise(2, 40) // more than two ranges' worth, and less than three
	check(t, sendAll(peer, rest))
	for {
		n, outcome := persist(t, func() (int, core.Outcome) { return sockets{}.Read(conn, buf, 8, 16) })
		if outcome != core.Done || n > 16 || (n == 0) != (len(rest) == 0) {
			t.Fatalf("with %d bytes to come: count %d, outcome %d", len(rest), n, outcome)
		}
		rest = rest[copy(want[8:], rest[:n]):]
		if !bytes.Equal(buf, want) {
			t.Fatalf("buffer:\n got %x\nwant %x", buf, want)
		}
		if n == 0 {
			return
		}
	}
}

func TestWriteTakesAPrefixAndShutdownMovesNothing(t *testing.T) {
	conn, peer := rawPair(t)
	check(t, unix.SetsockoptInt(int(conn), unix.SOL_SOCKET, unix.SO_SNDBUF, 1<<16))
	buf := noise(1, 4<<20)
	original := bytes.Clone(buf)
	var taken []byte
	short := false
	for off := 3; ; off++ {
		n, outcome := sockets{}.Write(conn, buf, off, len(buf)-off)
		if outcome == core.WouldBlock {
			break
		}
		if outcome != core.Done || n <= 0 {
			t.Fatalf("count %d, outcome %d", n, outcome)
		}
		taken = append(taken, buf[off:off+n]...)
		short = short || n < len(buf)-off
	}
	if !short || !bytes.Equal(buf, original) {
		t.Fatalf("some write was short: %v; memory is unchanged: %v", short, bytes.Equal(buf, original))
	}
	if outcome := (sockets{}).Shutdown(conn); outcome != core.Done {
		t.Fatalf("Shutdown: outcome %d", outcome)
	}
	check(t, receiveAll(peer, taken))

	check(t, sendAll(peer, []byte("x")))
	if n, outcome := persist(t, func() (int, core.Outcome) { return sockets{}.Read(conn, buf, 0, 9) }); n != 1 || outcome != core.Done {
		t.Fatalf("Read after Shutdown: count %d, outcome %d", n, outcome)
	}
}

func TestInvalidRangeIsRefusedBeforeAnyTransfer(t *testing.T) {
	conn, peer := rawPair(t)
	check(t, sendAll(peer, []byte("a")))
	buf := make([]byte, 8, 16)
	for _, r := range [][2]int{{0, 0}, {8, 0}, {-1, 2}, {0, -1}, {0, 9}, {8, 1}, {9, 1}, {1, math.MaxInt}, {math.MaxInt, 1}} {
		_, read := sockets{}.Read(conn, buf, r[0], r[1])
		_, write := sockets{}.Write(conn, buf, r[0], r[1])
		if read != core.InvalidRange || write != core.InvalidRange {
			t.Errorf("range %v: outcomes %d and %d", r, read, write)
		}
	}
	if n, _ := persist(t, func() (int, core.Outcome) { return sockets{}.Read(conn, buf, 7, 1) }); n != 1 || buf[7] != 'a' {
		t.Errorf("the waiting byte is gone: count %d, buffer %q", n, buf)
	}
	sockets{}.Shutdown(conn)
	check(t, receiveAll(peer, nil))
}

func TestResetIsFatalToEveryCall(t *testing.T) {
	conn, peer := rawPair(t)
	reset(peer)
	buf := make([]byte, 8)
	_, read := persist(t, func() (int, core.Outcome) { return sockets{}.Read(conn, buf, 0, 8) })
	_, write := sockets{}.Write(conn, buf, 0, 8)
	if shutdown := (sockets{}).Shutdown(conn); read != core.Failed || write != core.Failed || shutdown != core.Failed {
		t.Fatalf("outcomes %d, %d and %d", read, write, shutdown)
	}
}

// A call that does not block cannot be made to be interrupted, so this checks
// the translation alone.
func TestOutcomeOf(t *testing.T) {
	for err, want := range map[error]core.Outcome{
		nil: core.Done, unix.EWOULDBLOCK: core.WouldBlock, unix.EINTR: core.Interrupted,
		unix.EPIPE: core.Failed, unix.ETIMEDOUT: core.Failed, io.ErrClosedPipe: core.Failed,
	} {
		if got := outcomeOf(err); got != want {
			t.Errorf("outcomeOf(%v) = %d, want %d", err, got, want)
		}
	}
}

func mapped(t *testing.T, size int) []byte {
	buf, err := mapBuffer(size)
	check(t, err)
	t.Cleanup(func() { check(t, unix.Munmap(buf)) })
	return buf
}

func TestReleaseLeavesOtherRegionsAlone(t *testing.T) {
	for _, region := range []int{1, 2048, 4096, 1 << 16} {
		t.Run(fmt.Sprint(region), func(t *testing.T) {
			buf := mapped(t, 4<<16)
			want := noise(1, len(buf))
			for off := 0; off < 4*region; off += region {
				copy(buf, want)
				new(system).Release(buf, off, region)
				if !bytes.Equal(buf[:off], want[:off]) || !bytes.Equal(buf[off+region:], want[off+region:]) {
					t.Fatalf("releasing the region at %d changed another", off)
				}
			}
		})
	}
}
