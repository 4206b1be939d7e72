package nofollow

import (
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

func TestStepwiseOpenUnderSwaps(t *testing.T) {
	root := testtree.Make(t, "d/f = open", "d/f2 => g", "d/g = secret", "d2 => other", "other/f = secret")
	tree, err := OpenTree(root)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	var stop atomic.Bool
	var swapper sync.WaitGroup
	defer swapper.Wait()
	defer stop.Store(true)
	swapper.Go(func() {
		for !stop.Load() {
			for _, name := range []string{"/d", "/d", "/d/f", "/d/f"} {
				if err := unix.Renameat2(unix.AT_FDCWD, root+name, unix.AT_FDCWD, root+name+"2", unix.RENAME_EXCHANGE); err != nil {
					t.Error(err)
					return
				}
			}
		}
	})
	for read, refused := 0, 0; !t.Failed() && (read < 3000 || refused < 3000); {
		file, _, err := tree.openStepwise("d/f")
		if err != nil {
			refused++
			continue
		}
		content, _ := io.ReadAll(file)
		file.Close()
		if read++; string(content) != "open" {
			t.Fatalf("read %q", content)
		}
	}
}
