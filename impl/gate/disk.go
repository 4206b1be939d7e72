package gate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

// osDisk is this machine's file system.
type osDisk struct{}

func (osDisk) Resolve(path string) Location {
	if nofollow.IsReal(path) {
		return Location{Path: path, Presence: Present}
	}
	native := nativePath(path)
	if _, err := os.Lstat(native); isMissing(err) {
		return Location{Presence: Absent}
	} else if err != nil {
		return Location{Presence: Broken, Cause: nofollow.Reason(err)}
	}
	resolved, err := filepath.EvalSymlinks(native)
	if err != nil {
		// One cause for all: the system's would tell what the link's target is like.
		return Location{Presence: Broken, Cause: "it is a link that dangles or loops"}
	}
	return Location{Path: diskPath(resolved), Presence: Present}
}

func (osDisk) IsDir(path string) bool {
	info, err := os.Lstat(nativePath(path))
	return err == nil && info.IsDir()
}

// diskPath spells a native absolute path as a Disk does.
func diskPath(native string) string { return strings.TrimSuffix(filepath.ToSlash(native), "/") }

// nativePath is the inverse of diskPath.
func nativePath(path string) string {
	if len(path) == len(filepath.VolumeName(path)) {
		path += "/"
	}
	return filepath.FromSlash(path)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
