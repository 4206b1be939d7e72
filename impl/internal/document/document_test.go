package document

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lock(t *testing.T, root, name string) *Locked {
	t.Helper()
	workspace, err := gate.OpenWorkspace(root, gate.Options{})
	must(t, err)
	addr, err := gate.Parse(name)
	must(t, err)
	locked, err := Lock(t.Context(), workspace, addr)
	must(t, err)
	t.Cleanup(func() { locked.Unlock(); workspace.Close() })
	return locked
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestVersionIsBLAKE3(t *testing.T) {
	if got := VersionOf(nil).String(); got != "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262" {
		t.Error(got)
	}
}

func TestCreateNeverOverwritesAndLeavesNoDraft(t *testing.T) {
	root, name := testtree.Make(t, "a/"), strings.Repeat("n", 240)
	d := lock(t, root, "a/"+name)
	must(t, os.WriteFile(root+"/a/"+d.draftName(), []byte("left by a crash"), 0o666))
	must(t, d.Create([]byte("first")))
	if err := d.Create([]byte("second")); !errors.Is(err, fault.InvalidArgs) {
		t.Errorf("got %v", err)
	}
	wantFile(t, root+"/a/"+name, "first")
	if entries, _ := os.ReadDir(root + "/a"); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestOutsideChangeIsNotOverwritten(t *testing.T) {
	root := testtree.Make(t, "f = old")
	d := lock(t, root, "f")
	_, err := d.Read()
	must(t, err)
	must(t, os.WriteFile(root+"/f", []byte("theirs"), 0o666))
	if err := d.Replace([]byte("ours")); !errors.Is(err, fault.VersionConflict) {
		t.Errorf("got %v", err)
	}
	wantFile(t, root+"/f", "theirs")
}

func TestWriteIsGatedAgain(t *testing.T) {
	root := testtree.Make(t, "d/f = open", "other/f = other", "link => other")
	d := lock(t, root, "d/f")
	_, err := d.Read()
	must(t, errors.Join(err, os.RemoveAll(root+"/d"), os.Rename(root+"/link", root+"/d")))
	if err := d.Replace(nil); !errors.Is(err, fault.GateDenied) {
		t.Errorf("through a new link: %v", err)
	}
	d.Unlock()
	wantFile(t, root+"/other/f", "other")
	if err := lock(t, root, ".git/hooks/x").Create(nil); !errors.Is(err, fault.GateDenied) {
		t.Errorf("in a reserved folder: %v", err)
	}
}

func TestLimit(t *testing.T) {
	root := testtree.Make(t, "f")
	must(t, os.Truncate(root+"/f", MaxBytes+1))
	if _, err := lock(t, root, "f").Read(); !errors.Is(err, fault.InvalidArgs) {
		t.Errorf("got %v", err)
	}
}

func TestWaitingForTheLockEnds(t *testing.T) {
	d := lock(t, testtree.Make(t), "f")
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Lock(ctx, d.workspace, d.address); !errors.Is(err, fault.Timeout) {
		t.Errorf("got %v", err)
	}
}

func TestProcessesLoseNoWrite(t *testing.T) {
	const processes, writes, variable = 3, 25, "DOCUMENT_TEST_ROOT"
	if root := os.Getenv(variable); root != "" {
		for range writes {
			d := lock(t, root, "f")
			content, err := d.Read()
			must(t, err)
			must(t, d.Replace(append(content, 'x')))
			d.Unlock()
		}
		return
	}
	root := testtree.Make(t, "f")
	var children []*exec.Cmd
	for range processes {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestProcessesLoseNoWrite$")
		child.Env = append(os.Environ(), variable+"="+root)
		must(t, child.Start())
		children = append(children, child)
	}
	for _, child := range children {
		must(t, child.Wait())
	}
	wantFile(t, root+"/f", strings.Repeat("x", processes*writes))
}
