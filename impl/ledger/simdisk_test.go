package ledger

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// A simDisk is a folder in memory that tells synced from unsynced, and can go
// wrong at a chosen operation.
type simDisk struct {
	mu    sync.Mutex
	files map[string]*simFile

	operations int
	failAt     int  // the operation, from 1, that goes wrong; 0 for none
	staysDown  bool // every later one fails too, as if the process had died
	bytesRead  int
	syncs      atomic.Int32
}

type simFile struct {
	disk    *simDisk
	data    []byte
	durable []byte
	named   bool // its name survives a loss of power
}

var errInjected = errors.New("injected failure")

func newSimDisk() *simDisk { return &simDisk{files: make(map[string]*simFile)} }

// A fate is what becomes of unsynced changes in a loss of power.
type fate int

const (
	keepAll fate = iota
	dropAll
	dropBytesKeepNames
	cutShort
	fates
)

// afterPowerLoss returns the disk as the next boot finds it.
func (d *simDisk) afterPowerLoss(f fate) *simDisk {
	d.mu.Lock()
	defer d.mu.Unlock()
	next := newSimDisk()
	for name, file := range d.files {
		data := file.data
		switch {
		case f == dropAll && !file.named:
			continue
		case f == dropAll || f == dropBytesKeepNames:
			data = file.durable
		case f == cutShort:
			data = data[:min(len(data), (len(file.durable)+len(data))/2)]
		}
		next.files[name] = &simFile{disk: next, data: bytes.Clone(data), durable: bytes.Clone(data), named: true}
	}
	return next
}

// do runs one operation, unless it is to go wrong.
func (d *simDisk) do(operation func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.nextFails() {
		return errInjected
	}
	return operation()
}

func (d *simDisk) nextFails() bool {
	d.operations++
	return d.operations == d.failAt || (d.staysDown && d.failAt > 0 && d.operations > d.failAt)
}

func (d *simDisk) with(name string, operation func(*simFile)) error {
	return d.do(func() error {
		if d.files[name] == nil {
			return fs.ErrNotExist
		}
		operation(d.files[name])
		return nil
	})
}

func (d *simDisk) List() (names []string, err error) {
	err = d.do(func() error {
		names = slices.Sorted(maps.Keys(d.files))
		return nil
	})
	return names, err
}

func (d *simDisk) Size(name string) (size int64, err error) {
	err = d.with(name, func(f *simFile) { size = int64(len(f.data)) })
	return size, err
}

func (d *simDisk) ReadAt(name string, p []byte, offset int64) (n int, err error) {
	err = d.with(name, func(f *simFile) {
		n = copy(p, f.data[min(int(offset), len(f.data)):])
		d.bytesRead += n
	})
	return n, err
}

func (d *simDisk) OpenAppend(name string) (file disk.File, err error) {
	err = d.do(func() error {
		if d.files[name] == nil {
			d.files[name] = &simFile{disk: d}
		}
		file = d.files[name]
		return nil
	})
	return file, err
}

func (d *simDisk) Replace(name string, data []byte, durable bool) error {
	return d.do(func() error {
		d.files[name] = &simFile{disk: d, data: bytes.Clone(data), named: durable}
		if durable {
			d.files[name].durable = bytes.Clone(data)
		}
		return nil
	})
}

func (d *simDisk) Truncate(name string, size int64) error {
	return d.with(name, func(f *simFile) { f.data = bytes.Clone(f.data[:size]) })
}

func (d *simDisk) Remove(name string) error {
	return d.do(func() error {
		delete(d.files, name)
		return nil
	})
}

func (d *simDisk) Sync() error {
	return d.do(func() error {
		for _, file := range d.files {
			file.named = true
		}
		return nil
	})
}

// Lock always succeeds at once: one process at a time uses a simDisk.
func (d *simDisk) Lock(string, bool) (io.Closer, error) {
	return io.NopCloser(nil), d.do(func() error { return nil })
}

func (d *simDisk) Locked(string) (bool, error) { return false, d.do(func() error { return nil }) }

// Write leaves half of p behind when it goes wrong.
func (f *simFile) Write(p []byte) (int, error) {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	if !f.disk.nextFails() {
		f.data = append(f.data, p...)
		return len(p), nil
	}
	if f.disk.operations > f.disk.failAt {
		return 0, errInjected
	}
	f.data = append(f.data, p[:len(p)/2]...)
	return len(p) / 2, errInjected
}

func (f *simFile) Sync() error {
	return f.disk.do(func() error {
		f.durable = f.data[:len(f.data):len(f.data)]
		f.disk.syncs.Add(1)
		return nil
	})
}

func (f *simFile) Close() error { return nil }
