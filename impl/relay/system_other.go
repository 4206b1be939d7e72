//go:build unix && !linux

package relay

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const releaseAdvice = unix.MADV_FREE

func nativePoller(listener int) (poller, error) { return newPoll(listener) }

func read(fd int, p []byte) (int, error) { return unix.Read(fd, p) }

func write(fd int, p []byte) (int, error) { return unix.Write(fd, p) }

func accept(listener int) (int, error) {
	return newDescriptor(func() (int, error) {
		fd, _, err := unix.Accept(listener)
		return fd, err
	})
}

func socket(family int) (int, error) {
	return newDescriptor(func() (int, error) { return unix.Socket(family, unix.SOCK_STREAM, 0) })
}

// newDescriptor sets the flags that macOS cannot set at creation. The lock keeps
// a child process from inheriting the descriptor in between.
func newDescriptor(create func() (int, error)) (int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := create()
	if err != nil {
		return noFD, err
	}
	unix.CloseOnExec(fd)
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return noFD, err
	}
	return fd, nil
}

// mapBuffer reserves address space, which takes memory only where it is written.
func mapBuffer(size int) ([]byte, error) {
	return unix.Mmap(noFD, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}
