// Package document reads and writes whole files at locations that the gate has
// judged. A write is atomic and durable, follows no link, keeps the file's mode
// and owner, and is locked against every other writer of the same workspace.
package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

// MaxBytes is the size of the largest document.
const MaxBytes = 64 << 20

// Read returns the content of the file that landed, without locking it.
func Read(workspace *gate.Workspace, at gate.Landing) ([]byte, error) {
	content, _, err := read(workspace, at)
	return content, err
}

func read(workspace *gate.Workspace, at gate.Landing) ([]byte, fs.FileInfo, error) {
	file, info, err := workspace.Open(at)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if info.Size() > MaxBytes {
		return nil, nil, tooLarge(at.Address())
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, MaxBytes+1)); err != nil {
		return nil, nil, failure("read", at.Address(), err)
	}
	if content.Len() > MaxBytes {
		return nil, nil, tooLarge(at.Address())
	}
	return content.Bytes(), info, nil
}

// A Locked document can be written by no one else who uses this package.
type Locked struct {
	workspace *gate.Workspace
	address   gate.Address
	lock      *flock.Flock
	seen      fs.FileInfo // the file as Read found it
}

// Lock waits, until ctx ends, for the lock of the document at the real address
// addr, which need not exist. Documents share 256 lock files, so hold one lock
// at a time. The system releases the lock of a process that dies.
func Lock(ctx context.Context, workspace *gate.Workspace, addr gate.Address) (*Locked, error) {
	folder := filepath.Join(workspace.Root(), ".toolgate", "locks")
	if err := makeLockFolder(folder); err != nil {
		return nil, failure("lock", addr, err)
	}
	// Where the disk ignores case, all spellings must meet at one lock.
	name := VersionOf([]byte(strings.ToUpper(addr.String()))).String()[:2]
	lock := flock.New(filepath.Join(folder, name), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, &fault.Error{Code: fault.Timeout, Action: "lock", Cause: err,
				Subject: fmt.Sprintf("gave up waiting for the lock of %q", addr), Recovery: "try again"}
		}
		return nil, failure("lock", addr, err)
	}
	return &Locked{workspace: workspace, address: addr, lock: lock}, nil
}

func makeLockFolder(folder string) error {
	ignore := filepath.Join(folder, ".gitignore")
	if _, err := os.Lstat(ignore); err == nil {
		return nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}

// Unlock releases the lock.
func (d *Locked) Unlock() { d.lock.Close() }

// Read takes the document through the gate again, and returns its content.
func (d *Locked) Read() ([]byte, error) {
	at, err := d.land()
	if err != nil {
		return nil, err
	}
	var content []byte
	content, d.seen, err = read(d.workspace, at)
	return content, err
}

func (d *Locked) land() (gate.Landing, error) {
	at, err := d.workspace.Land(d.address)
	if err == nil && at.Address() != d.address {
		return gate.Landing{}, failure("open", d.address, nofollow.ErrLink)
	}
	return at, err
}

func tooLarge(addr gate.Address) error {
	return fault.New(fault.InvalidArgs, "change", fmt.Sprintf("%q is over the limit of %d MiB", addr, MaxBytes>>20),
		"change a file of this size with a command")
}

// Exists returns the error for creating a document where there already is one.
func Exists(addr gate.Address) error {
	return fault.New(fault.InvalidArgs, "create", fmt.Sprintf("%q already exists", addr),
		"read it and change a part of it, or choose another name")
}

func failure(action string, addr gate.Address, err error) error {
	code, recovery := fault.StorageFatal, "check the permissions and the free space, then try again"
	switch {
	case errors.Is(err, nofollow.ErrLink):
		code, recovery = fault.GateDenied, "the path changed after it was judged: try again"
	case errors.Is(err, errChanged):
		code, recovery = fault.VersionConflict, "read it again"
	case errors.Is(err, syscall.ENOTDIR):
		code, recovery = fault.InvalidArgs, "a file stands where the path needs a folder: choose another path"
	}
	return &fault.Error{Code: code, Action: action, Recovery: recovery, Cause: err,
		Subject: fmt.Sprintf("%q: %s", addr, nofollow.Reason(err))}
}
