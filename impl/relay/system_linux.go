package relay

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const releaseAdvice = unix.MADV_DONTNEED

func nativePoller(listener int) (poller, error) { return newEpoll(listener) }

// The next three cannot block, so they do not tell Go's scheduler, which would
// wake another thread to stand in for this one. The socket calls also skip the file
// layer that read and write go through.

func read(fd int, p []byte) (int, error) {
	return result(unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), 0, 0, 0))
}

func write(fd int, p []byte) (int, error) {
	return result(unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), unix.MSG_NOSIGNAL, 0, 0))
}

func accept(listener int) (int, error) {
	return result(unix.RawSyscall6(unix.SYS_ACCEPT4, uintptr(listener), 0, 0, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0, 0))
}

func result(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

func socket(family int) (int, error) {
	return unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
}

// mapBuffer reserves address space, which takes memory only where it is written.
func mapBuffer(size int) ([]byte, error) {
	buffer, err := unix.Mmap(noFD, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err == nil {
		// A huge page would make one byte cost 2 MiB. A kernel that refuses has none.
		_ = unix.Madvise(buffer, unix.MADV_NOHUGEPAGE)
	}
	return buffer, err
}
