package benchmark

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

// copyTo makes the test binary the io.Copy relay, for the upstream that it names.
const copyTo = "BENCHMARK_COPY_TO"

func TestMain(m *testing.M) {
	if upstream := os.Getenv(copyTo); upstream != "" {
		log.Fatal(copyRelay(upstream))
	}
	os.Exit(m.Run())
}

func copyRelay(to string) error {
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	if err != nil {
		return err
	}
	pipe := func(dst, src net.Conn) {
		_, _ = io.Copy(dst, src)
		_ = dst.(*net.TCPConn).CloseWrite()
	}
	for {
		client, err := listener.Accept()
		if err != nil {
			return err
		}
		go func() {
			defer client.Close()
			upstream, err := net.Dial("tcp", to)
			if err != nil {
				return
			}
			defer upstream.Close()
			var forward sync.WaitGroup
			forward.Go(func() { pipe(upstream, client) })
			pipe(client, upstream)
			forward.Wait()
		}()
	}
}

// A relay is a running process.
type relay struct {
	name, addr string
	pid        int
}

// startRelays returns the four relays, the baseline first.
func startRelays(b *testing.B) []relay {
	upstream := startUpstream(b)
	self, err := os.Executable()
	check(b, err)
	plain := exec.Command(self)
	plain.Env = append(os.Environ(), copyTo+"="+upstream)
	return []relay{
		startOnListener(b, "haproxy", haproxy(b, upstream, "")),
		startOnListener(b, "haproxy-splice", haproxy(b, upstream, "option splice-request\n  option splice-response")),
		startOnListener(b, "io.Copy", plain),
		startToolgate(b, upstream),
	}
}

func haproxy(b *testing.B, upstream, options string) *exec.Cmd {
	path := filepath.Join(b.TempDir(), "haproxy.cfg")
	check(b, os.WriteFile(path, fmt.Appendf(nil, `listen relay
  mode tcp
  bind fd@3
  timeout connect 10s
  timeout client 1h
  timeout server 1h
  %s
  server upstream %s
`, options, upstream), 0o600))
	return exec.Command(testenv.Tool(b, "haproxy"), "-db", "-f", path)
}

// startOnListener gives cmd a listening socket as descriptor 3.
func startOnListener(b *testing.B, name string, cmd *exec.Cmd) relay {
	listener := listen(b)
	defer listener.Close()
	file, err := listener.File()
	check(b, err)
	defer file.Close()
	cmd.ExtraFiles, cmd.Stderr = []*os.File{file}, os.Stderr
	return relay{name, listener.Addr().String(), start(b, cmd)}
}

func startToolgate(b *testing.B, upstream string) relay {
	path := filepath.Join(b.TempDir(), "toolgate")
	if out, err := exec.Command("go", "build", "-o", path, "github.com/checkrelay/checkrelay/cmd/toolgate").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	cmd := exec.Command(path, "relay", "--listen", "127.0.0.1:0", "--to", upstream)
	stderr, err := cmd.StderrPipe()
	check(b, err)
	pid := start(b, cmd)
	line, err := bufio.NewReader(stderr).ReadString('\n')
	check(b, err)
	return relay{"toolgate", strings.TrimSpace(strings.TrimPrefix(line, "listening on")), pid}
}

func start(b *testing.B, cmd *exec.Cmd) (pid int) {
	check(b, cmd.Start())
	b.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return cmd.Process.Pid
}

func (r relay) residentKiB(b *testing.B) float64 {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", r.pid))
	check(b, err)
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	check(b, err)
	return float64(resident*os.Getpagesize()) / 1024
}

func listen(b *testing.B) *net.TCPListener {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	listener, err := config.Listen(b.Context(), "tcp", "127.0.0.1:0")
	check(b, err)
	return listener.(*net.TCPListener)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
