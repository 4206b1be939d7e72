//go:build unix

package files

import (
	"os"
	"syscall"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestNamedPipeIsRefusedAtOnce(t *testing.T) {
	s := newSite(t)
	must(t, syscall.Mkfifo(s.path("pipe"), 0o666))
	must(t, syscall.Mkfifo(s.path(".gitignore"), 0o666))
	_, err := s.read(readArgs{Path: "pipe"})
	wantFault(t, err, fault.InvalidArgs, "named pipe")
	_, err = s.edit(editArgs{Path: "pipe", Old: "a"})
	wantFault(t, err, fault.InvalidArgs, "named pipe")
	if got, err := s.search(searchArgs{Pattern: "a"}); err != nil || got.UnreadableCount != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEditKeepsAScriptExecutable(t *testing.T) {
	s := newSite(t, "run.sh = a")
	must(t, os.Chmod(s.path("run.sh"), 0o750))
	_, err := s.edit(editArgs{Path: "run.sh", Old: "a", New: "b"})
	must(t, err)
	if info, err := os.Stat(s.path("run.sh")); err != nil || info.Mode() != 0o750 {
		t.Errorf("got %v, %v", info, err)
	}
}
