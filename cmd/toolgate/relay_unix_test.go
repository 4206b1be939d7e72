//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/checkrelay/checkrelay/impl/relay"
)

// A relayRun is a toolgate relay with one open connection, which has been told to drain.
type relayRun struct {
	t                *testing.T
	cmd              *exec.Cmd
	stdout           strings.Builder
	client, upstream net.Conn
}

func startDrainingRelay(t *testing.T, grace string) *relayRun {
	r := &relayRun{t: t}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.check(err)
	defer listener.Close()
	r.cmd = exec.CommandContext(t.Context(), "toolgate", "relay",
		"--listen", "127.0.0.1:0", "--to", listener.Addr().String(), "--drain-timeout", grace)
	r.cmd.Stdout = &r.stdout
	stderr, err := r.cmd.StderrPipe()
	r.check(err)
	r.check(r.cmd.Start())
	lines := bufio.NewScanner(stderr)
	expect := func(prefix string) string {
		lines.Scan()
		rest, ok := strings.CutPrefix(lines.Text(), prefix)
		if !ok {
			t.Fatalf("the relay said %q, want %q", lines.Text(), prefix)
		}
		return rest
	}

	r.client, err = net.Dial("tcp", expect("listening on "))
	r.check(err)
	t.Cleanup(func() { r.client.Close() })
	r.upstream, err = listener.Accept()
	r.check(err)
	t.Cleanup(func() { r.upstream.Close() })
	r.check(r.cmd.Process.Signal(syscall.SIGTERM))
	expect("draining")
	return r
}

func (r *relayRun) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *relayRun) wantExit(want relay.Stats) {
	r.t.Helper()
	r.check(r.cmd.Wait())
	var got relay.Stats
	r.check(json.Unmarshal([]byte(r.stdout.String()), &got))
	if got != want {
		r.t.Errorf("counters:\n got %+v\nwant %+v", got, want)
	}
}

func TestRelayDrainsOnSIGTERM(t *testing.T) {
	r := startDrainingRelay(t, "1h")
	_, err := io.WriteString(r.upstream, "last words")
	r.check(errors.Join(err, r.upstream.Close()))
	if got, err := io.ReadAll(r.client); err != nil || string(got) != "last words" {
		t.Errorf("the client got %q, %v", got, err)
	}
	r.check(r.client.Close())
	r.wantExit(relay.Stats{Accepted: 1, Completed: 1, ReverseBytes: 10})
}

func TestRelayDrainIsBounded(t *testing.T) {
	startDrainingRelay(t, "10ms").wantExit(relay.Stats{Accepted: 1, CutOff: 1})
}

func TestRelayStopsOnSecondSignal(t *testing.T) {
	r := startDrainingRelay(t, "1h")
	r.check(r.cmd.Process.Signal(syscall.SIGINT))
	r.wantExit(relay.Stats{Accepted: 1, CutOff: 1})
}
