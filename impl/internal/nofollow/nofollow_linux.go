package nofollow

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"

	"golang.org/x/sys/unix"
)

// openat2 answers errors.ErrUnsupported before Linux 5.6, and under a seccomp
// filter that does not know the call.
func openat2(folder int, name string, flags, resolve uint64) (int, error) {
	how := unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: resolve | unix.RESOLVE_NO_SYMLINKS}
	for {
		fd, err := unix.Openat2(folder, name, &how)
		switch errno, _ := errors.AsType[syscall.Errno](err); errno {
		case unix.EINTR:
			continue
		case unix.ENOSYS, unix.EPERM:
			return -1, errors.ErrUnsupported
		case unix.ELOOP, unix.EXDEV:
			return -1, ErrLink
		}
		return fd, err
	}
}

func (t *Tree) openAtOnce(name string) (*os.File, error) {
	top, err := t.top.SyscallConn()
	if err != nil {
		return nil, err
	}
	var fd int
	if closed := top.Control(func(folder uintptr) {
		fd, err = openat2(int(folder), name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_LARGEFILE, unix.RESOLVE_BENEATH)
	}); closed != nil {
		return nil, closed
	}
	if errors.Is(err, unix.ENXIO) {
		return nil, errors.ErrUnsupported // a socket or a dead device: the other way says which
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), t.root.Name()+"/"+name), nil
}

// IsReal reports whether one quick look shows that the absolute path exists and
// is its own real path. False means only that it takes a longer look.
func IsReal(absolute string) bool {
	if path.Clean(absolute) != absolute {
		return false
	}
	fd, err := openat2(unix.AT_FDCWD, absolute, unix.O_PATH, 0)
	if err == nil {
		unix.Close(fd)
	}
	return err == nil
}

// IsAt reports whether the clean absolute path has no link in it and names file.
func IsAt(native string, file fs.FileInfo) bool {
	fd, err := openat2(unix.AT_FDCWD, native, unix.O_PATH, 0)
	if err != nil {
		return errors.Is(err, errors.ErrUnsupported) && isAtStepwise(native, file)
	}
	defer unix.Close(fd)
	var there syscall.Stat_t
	opened, ok := file.Sys().(*syscall.Stat_t)
	return ok && syscall.Fstat(fd, &there) == nil && there.Dev == opened.Dev && there.Ino == opened.Ino
}
