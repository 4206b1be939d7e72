package gate_test

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

// While a folder or a file keeps changing places with a link to a protected
// one, the gate reads by turns with a control that judges in the same way and
// then opens through os.Root. The race goes on until the control has leaked
// many times, so that it is known to be a real one.
func TestSwappedLinkNeverLeaks(t *testing.T) {
	const enough = 100
	for name, swap := range map[string][2]string{"folder": {"pub/d", "pub/folder-link"}, "file": {"pub/d/f", "pub/d/file-link"}} {
		t.Run(name, func(t *testing.T) {
			root := testtree.Make(t, "pub/d/f = open", "pub/folder-link => ../.git", "pub/d/file-link => ../../hr/f",
				".git/f = secret", closedHR, "hr/f = secret")
			workspace := open(t, root, gate.Options{})
			plain, err := os.OpenRoot(root)
			must(t, err)
			defer plain.Close()

			var stop atomic.Bool
			var swapper sync.WaitGroup
			defer swapper.Wait()
			defer stop.Store(true)
			swapper.Go(func() {
				for !stop.Load() {
					if err := unix.Renameat2(unix.AT_FDCWD, root+"/"+swap[0], unix.AT_FDCWD, root+"/"+swap[1], unix.RENAME_EXCHANGE); err != nil {
						t.Error(err)
						return
					}
				}
			})

			leaks, reads := 0, 0
			for deadline := time.Now().Add(time.Minute); leaks < enough || reads < enough; {
				if time.Now().After(deadline) {
					t.Fatalf("the control leaked %d times, and the gate read %d times", leaks, reads)
				}
				at, err := workspace.Locate("pub/d/f")
				if err != nil {
					continue
				}
				// Each pause gives the swapper a turn, even on one core.
				time.Sleep(time.Microsecond)
				if content, _ := plain.ReadFile(at.Address().String()); string(content) == "secret" {
					leaks++
				}
				file, _, err := workspace.Open(at)
				if err != nil {
					continue
				}
				content, _ := io.ReadAll(file)
				file.Close()
				if reads++; string(content) != "open" {
					t.Fatalf("the gate read %q", content)
				}
			}
		})
	}
}
