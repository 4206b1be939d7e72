// Package disk is all that the ledger asks of a file system, so that tests can
// put a simulated one in its place.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// A Folder is one flat folder of files.
type Folder interface {
	// List returns the names in ascending order.
	List() ([]string, error)
	// Size returns a regular file's length.
	Size(name string) (int64, error)
	// ReadAt reads until p is full or the file ends, which is no error.
	ReadAt(name string, p []byte, offset int64) (int, error)
	// OpenAppend opens a file for appending, and creates it if need be.
	OpenAppend(name string) (File, error)
	// Replace gives a file new contents in one step. A crash may undo or garble
	// that, unless durable is set.
	Replace(name string, data []byte, durable bool) error
	Truncate(name string, size int64) error
	Remove(name string) error
	// Sync makes the set of names durable.
	Sync() error
	// Lock waits for a lock that lasts until it is closed or the process ends.
	Lock(name string, shared bool) (io.Closer, error)
	// Locked reports whether anyone holds a lock.
	Locked(name string) (bool, error)
}

// A File is open for appending.
type File interface {
	io.WriteCloser
	Sync() error
}

// Dir is the Folder at a path of the real file system. What it creates, only
// the owner can read: a ledger quotes the workspace's files.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Create makes the folder and its missing parents, durably.
func (d Dir) Create() error {
	parent := Dir(filepath.Dir(string(d)))
	if _, err := os.Stat(string(d)); !errors.Is(err, fs.ErrNotExist) || parent == d {
		return err
	}
	if err := parent.Create(); err != nil {
		return err
	}
	if err := os.Mkdir(string(d), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return parent.Sync()
}

// List implements Folder.
func (d Dir) List() ([]string, error) {
	entries, err := os.ReadDir(string(d))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// Size implements Folder.
func (d Dir) Size(name string) (int64, error) {
	info, err := os.Stat(d.path(name))
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, &fs.PathError{Op: "read", Path: d.path(name), Err: errors.New("not a regular file")}
	}
	return info.Size(), nil
}

// ReadAt implements Folder.
func (d Dir) ReadAt(name string, p []byte, offset int64) (int, error) {
	file, err := os.Open(d.path(name))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	n, err := file.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

// OpenAppend implements Folder.
func (d Dir) OpenAppend(name string) (File, error) {
	file, err := os.OpenFile(d.path(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Replace implements Folder.
func (d Dir) Replace(name string, data []byte, durable bool) error {
	file, err := os.CreateTemp(string(d), "tmp-*")
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), d.path(name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	if durable {
		return d.Sync()
	}
	return nil
}

// Truncate implements Folder.
func (d Dir) Truncate(name string, size int64) error { return os.Truncate(d.path(name), size) }

// Remove implements Folder.
func (d Dir) Remove(name string) error { return os.Remove(d.path(name)) }

// Sync implements Folder. It does nothing on Windows, where a folder opened by
// package os cannot be flushed.
func (d Dir) Sync() error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(string(d))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// Lock implements Folder.
func (d Dir) Lock(name string, shared bool) (io.Closer, error) {
	lock := flock.New(d.path(name))
	if shared {
		return lock, lock.RLock()
	}
	return lock, lock.Lock()
}

// Locked implements Folder.
func (d Dir) Locked(name string) (bool, error) {
	lock := flock.New(d.path(name))
	taken, err := lock.TryLock()
	return !taken, errors.Join(err, lock.Close())
}
