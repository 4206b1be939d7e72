//go:build linux || darwin

package document

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func inheritOwner(draft *os.File, original fs.FileInfo) error {
	info, err := draft.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), original.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	return draft.Chown(int(want.Uid), int(want.Gid))
}

// inheritAttributes copies the extended attributes, Linux's access lists among
// them, that this user may read and set.
func inheritAttributes(draft, original *os.File) {
	from, to := int(original.Fd()), int(draft.Fd())
	buffer := make([]byte, 64<<10) // Linux's limit for the list, and for a value
	size, err := unix.Flistxattr(from, buffer)
	if err != nil {
		return
	}
	for name := range strings.SplitSeq(string(buffer[:size]), "\x00") {
		if size, err := unix.Fgetxattr(from, name, buffer); err == nil {
			_ = unix.Fsetxattr(to, name, buffer[:size], 0)
		}
	}
}
