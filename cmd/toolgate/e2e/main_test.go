// Package e2e tests the toolgate binary from outside, as an MCP host uses it.
package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

var buildDir string

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(buildDir) }()
	m.Run()
}

var build = sync.OnceValues(func() (path string, err error) {
	if buildDir, err = os.MkdirTemp("", "toolgate-e2e"); err != nil {
		return "", err
	}
	if out, err := exec.Command("go", "build", "-o", buildDir, "..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return exec.LookPath(filepath.Join(buildDir, "toolgate"))
})

func toolgate(t testing.TB) string {
	t.Helper()
	path, err := build()
	check(t, err)
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// node returns the command that runs a script in testdata/npm.
func node(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	path := testenv.Tool(t, "node")
	if _, err := os.Stat("testdata/npm/node_modules"); err != nil {
		const advice = "run: npm ci --prefix cmd/toolgate/e2e/testdata/npm"
		if slices.Contains(strings.Split(os.Getenv("CHECKRELAY_REQUIRE"), ","), "node") {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	return exec.Command(path, append([]string{filepath.Join("testdata", "npm", script)}, args...)...)
}

// A peer is a process that reads and writes lines of JSON.
type peer struct {
	t   testing.TB
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func start(t testing.TB, cmd *exec.Cmd) *peer {
	t.Helper()
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // most have ended already
		_ = cmd.Wait()
	})
	return &peer{t, cmd, in, bufio.NewReaderSize(out, 64<<10)}
}

func (p *peer) send(line string) {
	p.t.Helper()
	_, err := io.WriteString(p.in, line+"\n")
	check(p.t, err)
}

func (p *peer) receive() string {
	p.t.Helper()
	line, err := p.out.ReadString('\n')
	check(p.t, err)
	return line
}

func (p *peer) stop() {
	p.t.Helper()
	check(p.t, p.in.Close())
	check(p.t, p.cmd.Wait())
}

func (p *peer) initialize() *peer {
	p.t.Helper()
	p.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"e2e","version":"1"}}}`)
	p.receive()
	p.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return p
}

func callLine(id int, name, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, args)
}

// outcomes verifies the workspace's ledger, and returns each result as "name code".
func outcomes(t testing.TB, root string) (results []string) {
	t.Helper()
	calls := 0
	_, err := ledger.Fold(filepath.Join(root, ".toolgate", "ledger"), func(r ledger.Record) error {
		var data struct {
			Name  string
			Error struct{ Code string }
		}
		err := json.Unmarshal(r.Data, &data)
		switch r.Kind {
		case "tool_called":
			calls++
		case "tool_result":
			results = append(results, strings.TrimSpace(data.Name+" "+data.Error.Code))
		}
		return err
	})
	check(t, err)
	if calls != len(results) {
		t.Errorf("the ledger has %d calls and %d results", calls, len(results))
	}
	return results
}
