package benchmark

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"time"
)

// A client's first byte asks the upstream for one of two services.
const (
	askEcho   = 'e'
	askStream = 's' // the pattern, over and over
)

// period is prime, so that no lost or repeated buffer can leave a stream in step.
const period = 1_048_573

var pattern = sync.OnceValue(func() []byte {
	data := make([]byte, period)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
})

var errWrongByte = errors.New("a wrong byte arrived")

func startUpstream(b *testing.B) (addr string) {
	listener := listen(b)
	b.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

var echoBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func serve(conn net.Conn) {
	defer conn.Close()
	buf := echoBuffers.Get().(*[64 << 10]byte)
	defer echoBuffers.Put(buf)
	n, err := conn.Read(buf[:])
	for streaming := err == nil && buf[0] == askStream; streaming && err == nil; {
		_, err = conn.Write(pattern())
	}
	for err == nil {
		if _, err = conn.Write(buf[:n]); err == nil {
			n, err = conn.Read(buf[:])
		}
	}
}

func dial(addr string) (net.Conn, error) {
	dialer := net.Dialer{KeepAlive: -1}
	conn, err := dialer.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	return conn, conn.SetDeadline(time.Now().Add(5 * time.Minute))
}

// A load runs one client until the deadline, and returns how much it got done.
type load func(addr string, until time.Time) (int, error)

func stream(addr string, until time.Time) (received int, err error) {
	conn, err := dial(addr)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	_, err = conn.Write([]byte{askStream})
	for buf := make([]byte, 256<<10); err == nil && time.Now().Before(until); {
		want := pattern()[received%period:]
		var n int
		if n, err = conn.Read(buf[:min(len(buf), len(want))]); !bytes.Equal(buf[:n], want[:n]) {
			return 0, errWrongByte
		}
		received += n
	}
	return received, err
}

func roundTrips(addr string, until time.Time) (trips int, err error) {
	conn, err := dial(addr)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	for sent, got := make([]byte, 64), make([]byte, 64); err == nil && time.Now().Before(until); trips++ {
		err = exchange(conn, sent, got)
	}
	return trips, err
}

// connections makes one round trip on each.
func connections(addr string, until time.Time) (count int, err error) {
	for sent, got := make([]byte, 64), make([]byte, 64); err == nil && time.Now().Before(until); count++ {
		var conn net.Conn
		if conn, err = dial(addr); err == nil {
			err = errors.Join(exchange(conn, sent, got), conn.Close())
		}
	}
	return count, err
}

// exchange has a fresh message echoed.
func exchange(conn net.Conn, sent, got []byte) error {
	copy(sent, pattern()[rand.IntN(period-len(sent)):])
	sent[0] = askEcho
	var err error
	if len(sent) <= 4096 {
		_, err = conn.Write(sent)
	} else {
		// It may not fit until the echo is read. A failure shows in the read.
		go func() { _, _ = conn.Write(sent) }()
	}
	if err == nil {
		_, err = io.ReadFull(conn, got)
	}
	if err == nil && !bytes.Equal(got, sent) {
		return errWrongByte
	}
	return err
}
