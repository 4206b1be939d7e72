package ledger

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

const (
	appendLockName = "append.lock"
	callsFold      = "calls-v1"
)

// A Ledger is a ledger's folder, open for appending. It is safe for concurrent
// use, and any number of processes may have the same folder open.
type Ledger struct {
	folder       disk.Folder
	now          func() time.Time
	segmentLimit int64

	// mu guards this group, and is held whenever the append lock is.
	mu        sync.Mutex
	at        position
	end       ending
	calls     chain.Calls
	scratch   []byte
	saved     int64 // the Total of the snapshot on disk
	advanced  bool  // a snapshot was saved since Open
	closed    bool
	syncTimer *time.Timer // set while a deferred sync is due

	out   output
	queue queue

	viewsMu sync.Mutex
	views   []checkpointer
}

// Open opens the ledger in dir, and creates the folder if need be. It verifies
// the lines after the latest snapshot, and repairs a torn tail. Any other damage
// is refused, and nothing is changed.
func Open(dir string) (*Ledger, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		err = disk.Dir(path).Create()
	}
	if err != nil {
		return nil, storageError("create the ledger", err)
	}
	return open(disk.Dir(path), maxSegmentBytes)
}

func open(folder disk.Folder, segmentLimit int64) (*Ledger, error) {
	start := loadSnapshot[[]Call](folder, callsFold)
	l := &Ledger{folder: folder, now: time.Now, segmentLimit: segmentLimit, at: start.At, saved: start.At.Total}
	l.out.folder = folder
	for _, call := range start.State {
		l.calls.Called(call)
	}
	// Most of the reading happens before the lock is taken, so as to hold up no one.
	err := l.takeIn()
	if err == nil {
		err = l.locked(l.reportTornTails)
	}
	if err != nil {
		_ = l.out.close() // the first failure is the one to report
		return nil, err
	}
	return l, nil
}

// takeIn verifies the lines that others have appended.
func (l *Ledger) takeIn() (err error) {
	l.end, err = l.at.walk(l.folder, func(found *line) error {
		found.trackCall(&l.calls)
		return nil
	})
	return err
}

// locked runs work under the append lock, at the ledger's true and whole end.
func (l *Ledger) locked(work func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.usable(); err != nil {
		return err
	}
	lock, err := l.folder.Lock(appendLockName, false)
	if err != nil {
		return storageError("lock the ledger", err)
	}
	defer lock.Close()
	if err := l.takeIn(); err != nil {
		return err
	}
	if l.end.torn > 0 {
		if err := l.repair(); err != nil {
			return err
		}
	}
	if err := work(); err != nil {
		return err
	}
	l.checkpoint(snapshotLagWhileUp)
	return nil
}

func (l *Ledger) usable() error {
	if l.closed {
		return fault.New(fault.StorageFatal, actionAppend, "the ledger is closed", "open it again")
	}
	return l.out.failed()
}

// checkpoint saves a snapshot if the last is lag bytes behind.
func (l *Ledger) checkpoint(lag int64) {
	if l.at.Total-l.saved >= lag {
		snapshot[[]Call]{l.at, l.calls.Dangling()}.save(l.folder, callsFold)
		l.saved, l.advanced = l.at.Total, true
	}
}

// Head takes in what others have appended, and returns the head of the last
// line, or nil if there is none.
func (l *Ledger) Head() (*Head, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.usable(); err != nil {
		return nil, err
	}
	if err := l.takeIn(); err != nil {
		return nil, err
	}
	return l.at.head(), nil
}

// Close syncs what was deferred and brings the snapshots up to date. It reports
// any write or sync that failed while the ledger was open.
func (l *Ledger) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	if l.syncTimer != nil {
		l.syncTimer.Stop()
	}
	if err := l.out.close(); err != nil {
		return err
	}
	l.checkpoint(snapshotLagAtClose)
	l.viewsMu.Lock()
	defer l.viewsMu.Unlock()
	for _, view := range l.views {
		view.checkpoint(l.advanced)
	}
	return nil
}
