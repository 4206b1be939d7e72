package gate_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/checkrelay/checkrelay/impl/gate"
)

func TestOpenOutlastsAtomicSaves(t *testing.T) {
	root := t.TempDir()
	save := func() error {
		draft := filepath.Join(root, "draft")
		return errors.Join(os.WriteFile(draft, []byte("text"), 0o644), os.Rename(draft, filepath.Join(root, "f")))
	}
	must(t, save())
	workspace, err := gate.OpenWorkspace(root, gate.Options{})
	must(t, err)
	at, err := workspace.Locate("f")
	must(t, err)

	saved := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 500 && err == nil; i++ {
			err = save()
		}
		saved <- err
	}()
	for len(saved) == 0 {
		file, _, err := workspace.Open(at)
		if err != nil {
			t.Error(err)
			break
		}
		file.Close()
	}
	must(t, <-saved)
}
