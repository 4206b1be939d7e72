package relay

import "golang.org/x/sys/unix"

const releaseAdvice = unix.MADV_DONTNEED

func nativePoller(listener int) (poller, error) { return newEpoll(listener) }

func accept(listener int) (int, error) {
	fd, _, err := unix.Accept4(listener, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC)
	return fd, err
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
