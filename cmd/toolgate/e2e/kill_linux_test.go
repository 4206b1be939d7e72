package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

func waitFor(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestServerEndedInMidCall(t *testing.T) {
	testenv.Tool(t, "bwrap")
	for signal, outcome := range map[syscall.Signal]string{
		syscall.SIGKILL: "exec E_TOOL_OUTCOME_UNKNOWN",
		syscall.SIGTERM: "exec E_CANCELLED",
	} {
		t.Run(signal.String(), func(t *testing.T) {
			root := t.TempDir()
			serve := func() *peer {
				return start(t, exec.Command(toolgate(t), "serve", "--root", root, "--allow", "execute", "--allow-command", "flock")).initialize()
			}
			runs := func() string {
				text, _ := os.ReadFile(filepath.Join(root, "runs"))
				return string(text)
			}
			server := serve()
			server.send(callLine(1, "exec", `{"command":"flock","args":["alive","-c","echo ran >>runs; sleep 600"],"timeout_ms":30000}`))
			waitFor(t, "the command runs", func() bool { return runs() != "" })
			serve().stop() // a second server must leave a living run's call alone

			check(t, server.cmd.Process.Signal(signal))
			_ = server.cmd.Wait() // how it ends is the test's own doing
			alive := flock.New(filepath.Join(root, "alive"))
			defer alive.Close()
			waitFor(t, "the command dies with its server", func() bool { free, _ := alive.TryLock(); return free })

			serve().stop()
			serve().stop()
			if got := outcomes(t, root); !slices.Equal(got, []string{outcome}) || runs() != "ran\n" {
				t.Errorf("results %q, and the command wrote %q", got, runs())
			}
		})
	}
}
