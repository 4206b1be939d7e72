package document

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

func TestReplaceKeepsModeOwnerAndAttributes(t *testing.T) {
	root := testtree.Make(t, "f = old")
	path := root + "/f"
	if os.Geteuid() == 0 {
		must(t, os.Chown(path, 1234, 5678))
	}
	hasAttribute := unix.Setxattr(path, "user.note", []byte("kept"), 0) == nil
	must(t, os.Chmod(path, os.ModeSetuid|0o750))
	var before, after unix.Stat_t
	must(t, unix.Stat(path, &before))

	d := lock(t, root, "f")
	_, err := d.Read()
	must(t, err)
	must(t, d.Replace([]byte("new")))

	wantFile(t, path, "new")
	must(t, unix.Stat(path, &after))
	if after.Mode != before.Mode || after.Uid != before.Uid || after.Gid != before.Gid || after.Ino == before.Ino {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
	if size, err := unix.Getxattr(path, "user.note", nil); hasAttribute && size != len("kept") {
		t.Errorf("the attribute is gone: %v", err)
	}
}
