// Package nofollow opens paths below a folder without following any link, even
// while someone swaps links in. os.Root alone is not enough for that: it follows
// a link that stays inside the root.
package nofollow

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// ErrLink reports a link on the way, or an entry replaced while it was opened.
var ErrLink = errors.New("it is reached through a link")

// A SpecialError reports an entry that is neither a regular file nor a folder.
type SpecialError struct{ Mode fs.FileMode }

func (e SpecialError) Error() string {
	switch {
	case e.Mode&fs.ModeNamedPipe != 0:
		return "it is a special file (a named pipe)"
	case e.Mode&fs.ModeSocket != 0:
		return "it is a special file (a socket)"
	case e.Mode&fs.ModeDevice != 0:
		return "it is a special file (a device)"
	}
	return "it is a special file"
}

// Reason returns the innermost text of err, which names no path.
func Reason(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// A Tree is an open folder. Names in it are slash-separated, with no "..".
type Tree struct {
	root *os.Root
	top  *os.File // the same folder, for system calls that os.Root does not make
}

// OpenTree opens the folder at the native path dir, which may be a link.
func OpenTree(dir string) (*Tree, error) {
	// The final "." keeps a named pipe from blocking the open.
	root, err := os.OpenRoot(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil, err
	}
	top, err := root.Open(".")
	if err != nil {
		root.Close()
		return nil, err
	}
	return &Tree{root, top}, nil
}

// Close closes the folder.
func (t *Tree) Close() error { return errors.Join(t.top.Close(), t.root.Close()) }

// Open opens a regular file or a folder for reading. It never blocks.
func (t *Tree) Open(name string) (*os.File, fs.FileInfo, error) {
	file, err := t.openAtOnce(name)
	if errors.Is(err, errors.ErrUnsupported) {
		return t.openStepwise(name)
	}
	if err != nil {
		return nil, nil, err
	}
	return describe(file)
}

func (t *Tree) openStepwise(name string) (*os.File, fs.FileInfo, error) {
	folder, err := t.Folder(path.Dir(name), false)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	return OpenIn(folder, path.Base(name))
}

// Folder opens the named folder one segment at a time, making those that are
// missing if create is set.
func (t *Tree) Folder(name string, create bool) (*os.Root, error) {
	folder, err := t.root.OpenRoot(".")
	for segment := range strings.SplitSeq(name, "/") {
		if err != nil {
			break
		}
		parent := folder
		folder, err = enter(parent, segment, create)
		parent.Close()
	}
	return folder, err
}

func enter(parent *os.Root, name string, create bool) (*os.Root, error) {
	if create {
		if err := parent.Mkdir(name, 0o777); err == nil {
			if err := Sync(parent); err != nil {
				return nil, err
			}
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	switch entry, err := parent.Lstat(name); {
	case err != nil:
		return nil, err
	case entry.Mode()&fs.ModeSymlink != 0:
		return nil, ErrLink
	case !entry.IsDir():
		return nil, syscall.ENOTDIR
	}
	folder, err := parent.OpenRoot(name + "/.")
	if err != nil {
		return nil, err
	}
	if opened, err := folder.Stat("."); err != nil || !holds(parent, name, opened) {
		folder.Close()
		return nil, ErrLink
	}
	return folder, nil
}

// OpenIn is Tree.Open for a single name in folder.
func OpenIn(folder *os.Root, name string) (*os.File, fs.FileInfo, error) {
	switch entry, err := folder.Lstat(name); {
	case err != nil:
		return nil, nil, err
	case entry.Mode()&fs.ModeSymlink != 0:
		return nil, nil, ErrLink
	case !entry.Mode().IsRegular() && !entry.IsDir():
		return nil, nil, SpecialError{entry.Mode()}
	}
	file, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	file, opened, err := describe(file)
	if err == nil && !holds(folder, name, opened) {
		file.Close()
		return nil, nil, ErrLink
	}
	return file, opened, err
}

// holds reports whether the entry itself, not a link's target, is the file that
// was opened. It is asked after the open, when the file's identity cannot be reused.
func holds(folder *os.Root, name string, opened fs.FileInfo) bool {
	entry, err := folder.Lstat(name)
	return err == nil && os.SameFile(entry, opened)
}

// describe closes file unless it is a regular file or a folder.
func describe(file *os.File) (*os.File, fs.FileInfo, error) {
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		err = SpecialError{info.Mode()}
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// Sync makes the entries of folder durable. Windows has no call for that.
func Sync(folder *os.Root) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	file, err := folder.Open(".")
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

func isAtStepwise(native string, file fs.FileInfo) bool {
	if resolved, err := filepath.EvalSymlinks(native); err != nil || resolved != native {
		return false
	}
	entry, err := os.Lstat(native)
	return err == nil && os.SameFile(entry, file)
}
