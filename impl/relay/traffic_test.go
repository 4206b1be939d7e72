//go:build unix

package relay

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

func TestCurl(t *testing.T) {
	curl := testenv.Tool(t, "curl")
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	}))
	defer web.Close()
	eachPoller(t, func(r rig) {
		server := r.relay(DefaultConfig(), web.Listener.Addr())
		want := noise(1, 3<<20)
		cmd := exec.Command(curl, "-q", "-sS", "--noproxy", "*", "--data-binary", "@-", "http://"+server.Addr().String())
		cmd.Stdin = bytes.NewReader(want)
		if got, err := cmd.Output(); err != nil || !bytes.Equal(got, want) {
			r.Fatalf("curl printed %d bytes, which are not the %d posted: %v", len(got), len(want), err)
		}
	})
}

func TestFullDuplex(t *testing.T) {
	eachPoller(t, func(r rig) {
		for region, size := range map[int]int{1: 4 << 10, 2048: 4 << 20, DefaultConfig().RegionSize: 16 << 20} {
			config := r2b()
			config.RegionSize = region
			server, client, upstream := r.joined(config)
			forward, reverse := noise(1, size), noise(2, size+1)
			var g errgroup.Group
			g.Go(func() error { return sendAll(client, forward) })
			g.Go(func() error { return sendAll(upstream, reverse) })
			g.Go(func() error { return receiveAll(upstream, forward) })
			g.Go(func() error { return receiveAll(client, reverse) })
			check(r, g.Wait())
			wantStats(r.T, server, Stats{Accepted: 1, Completed: 1, ForwardBytes: uint64(size), ReverseBytes: uint64(size + 1)})
		}
	})
}

// eachWay runs test with the client as a, and then with the upstream as a.
func eachWay(t *testing.T, config Config, test func(t *testing.T, server *Server, a, b *net.TCPConn)) {
	eachPoller(t, func(r rig) {
		r.Run("client", func(t *testing.T) {
			server, client, upstream := rig{t, r.newPoller}.joined(config)
			test(t, server, client, upstream)
		})
		r.Run("upstream", func(t *testing.T) {
			server, client, upstream := rig{t, r.newPoller}.joined(config)
			test(t, server, upstream, client)
		})
	})
}

// stall writes data until the path is full, and returns the rest.
func stall(t *testing.T, conn *net.TCPConn, data []byte) []byte {
	t.Helper()
	for {
		check(t, conn.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
		n, err := conn.Write(data)
		if err == nil {
			t.Fatal("everything was taken, though nobody reads")
		}
		if data = data[n:]; n == 0 {
			check(t, conn.SetWriteDeadline(time.Now().Add(patience)))
			return data
		}
	}
}

// The region is larger than a socket's buffer, so that the relay's writes are short.
func TestStalledReader(t *testing.T) {
	config := r2b()
	config.RegionSize = 8 << 20
	data := noise(1, 64<<20)
	eachWay(t, config, func(t *testing.T, _ *Server, writer, reader *net.TCPConn) {
		rest := stall(t, writer, data)
		pass(t, reader, writer, "the other direction still moves")
		var g errgroup.Group
		sent := len(data) - len(rest) + min(len(rest), 1<<20)
		g.Go(func() error { return sendAll(writer, data[len(data)-len(rest):sent]) })
		g.Go(func() error { return receiveAll(reader, data[:sent]) })
		check(t, g.Wait())
	})
}

func TestHalfClose(t *testing.T) {
	eachWay(t, r2b(), func(t *testing.T, server *Server, first, second *net.TCPConn) {
		question, answer := noise(1, 5000), noise(2, 5000)
		check(t, sendAll(first, question))
		check(t, receiveAll(second, question))
		check(t, sendAll(second, answer))
		check(t, receiveAll(first, answer))
		wantStats(t, server, Stats{Accepted: 1, Completed: 1, ForwardBytes: 5000, ReverseBytes: 5000})
	})
}

func TestResetIsPassedOn(t *testing.T) {
	eachWay(t, r2b(), func(t *testing.T, server *Server, a, b *net.TCPConn) {
		pass(t, a, b, "ping")
		pass(t, b, a, "pong")
		reset(a)
		wantReset(t, b)
		wantStats(t, server, Stats{Accepted: 1, Failed: 1, ForwardBytes: 4, ReverseBytes: 4})
	})
}

func TestRefusedUpstream(t *testing.T) {
	eachPoller(t, func(r rig) {
		server := r.relay(r2b(), refusing(r.T))
		const clients = 20 // more than the slots, so none may leak
		for range clients {
			wantTurnedAway(r.T, server)
		}
		wantStats(r.T, server, Stats{Accepted: clients, Unreachable: clients})
	})
}

func TestLaterAddressIsTried(t *testing.T) {
	eachPoller(t, func(r rig) {
		listener := listenLocal(r.T)
		server := r.relay(r2b(), refusing(r.T), refusing(r.T), listener.Addr())
		check(r, sendAll(dial(r.T, server.Addr()), []byte("sent before any answer")))
		check(r, receiveAll(acceptOne(r.T, listener), []byte("sent before any answer")))
	})
}

func TestMoreClientsThanSlots(t *testing.T) {
	eachPoller(t, func(r rig) {
		listener := listenLocal(r.T)
		echo(r.T, listener)
		server := r.relay(r2b(), listener.Addr())
		var clients []*net.TCPConn
		for i := range 30 {
			clients = append(clients, dial(r.T, server.Addr()))
			if i < 8 {
				pass(r.T, clients[i], clients[i], "in")
			}
		}
		pass(r.T, clients[0], clients[0], "on")
		eventually(r.T, "the echoes are counted", func() bool { return server.Stats().ReverseBytes == 18 })
		if got := server.Stats(); got.Accepted != 8 || got.Open != 8 {
			r.Fatalf("with 8 slots: %+v", got)
		}
		var g errgroup.Group
		for i, client := range clients {
			check(r, sendAll(client, noise(uint64(i), 3000)))
			g.Go(func() error { return receiveAll(client, noise(uint64(i), 3000)) })
		}
		check(r, g.Wait())
		wantStats(r.T, server, Stats{Accepted: 30, Completed: 30, ForwardBytes: 90018, ReverseBytes: 90018})
	})
}

func TestAddressForms(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "::1", "localhost"} {
		t.Run(host, func(t *testing.T) {
			listener, err := listenOn(t, net.JoinHostPort(host, "0"))
			if err != nil {
				t.Skipf("this machine lacks the address: %v", err)
			}
			_, port, _ := net.SplitHostPort(listener.Addr().String())
			config := r2b()
			config.Listen, config.To = net.JoinHostPort(host, "0"), net.JoinHostPort(host, port)
			server, err := Listen(t.Context(), config)
			check(t, err)
			serve(t, server)
			pass(t, dial(t, server.Addr()), acceptOne(t, listener), "hello")
		})
	}
}
