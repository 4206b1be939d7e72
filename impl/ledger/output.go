package ledger

import (
	"sync"
	"sync/atomic"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// An output is the segment that is open for writing. Writes and close need the
// Ledger's mutex; sync does not, so that a deferred sync holds up no append.
//
// The first failure sticks. After a failed sync the system may have dropped the
// pages and marked them clean, so a second sync that succeeds proves nothing.
type output struct {
	folder  disk.Folder
	failure atomic.Pointer[error]
	dirty   atomic.Bool

	mu      sync.Mutex // held to sync, and to change the fields below
	file    disk.File
	segment segment
	named   bool // the folder has been synced since the file was opened
}

func (o *output) failed() error {
	if err := o.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// fail notes err, if it is the first, and returns the first.
func (o *output) fail(err error) error {
	if err != nil {
		failure := storageError(actionAppend, err)
		o.failure.CompareAndSwap(nil, &failure)
	}
	return o.failed()
}

// write appends text, which may be empty, and makes the next sync cover all of
// the segment, whoever wrote it.
func (o *output) write(to segment, text []byte) error {
	if o.file == nil || o.segment != to {
		if err := o.moveTo(to); err != nil {
			return err
		}
	}
	var err error
	if len(text) > 0 {
		_, err = o.file.Write(text)
	}
	o.dirty.Store(true)
	return o.fail(err)
}

// moveTo syncs the old segment before it creates the new one: a crash must not
// keep the new and lose the end of the old.
func (o *output) moveTo(next segment) error {
	if err := o.close(); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	file, err := o.folder.OpenAppend(next.name())
	o.file, o.segment, o.named = file, next, false
	return o.fail(err)
}

func (o *output) sync() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.syncLocked()
}

func (o *output) syncLocked() error {
	if o.failed() != nil || !o.dirty.Swap(false) {
		return o.failed()
	}
	err := o.file.Sync()
	// Even if the file was there: its creator may have died before doing this.
	if err == nil && !o.named {
		err, o.named = o.folder.Sync(), true
	}
	return o.fail(err)
}

func (o *output) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.file == nil {
		return o.failed()
	}
	_ = o.syncLocked() // a failure sticks
	err := o.file.Close()
	o.file = nil
	return o.fail(err)
}
