// Package sync models locks for a program with one goroutine, in which to wait is to wait for ever.
package sync

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// A Mutex is a sync.Mutex.
type Mutex struct{ locked bool }

// TryLock locks m if it is free.
func (m *Mutex) TryLock() bool {
	free := !m.locked
	m.locked = true
	return free
}

// Lock locks m.
func (m *Mutex) Lock() {
	if !m.TryLock() {
		intrinsic.Fatal("deadlock: Lock of a sync.Mutex that is already locked")
	}
}

// Unlock unlocks m.
func (m *Mutex) Unlock() {
	if !m.locked {
		intrinsic.Fatal("sync: unlock of unlocked mutex")
	}
	m.locked = false
}

// An RWMutex is a sync.RWMutex.
type RWMutex struct {
	writing bool
	readers int
}

// TryLock locks m for writing if it is free.
func (m *RWMutex) TryLock() bool {
	if m.writing || m.readers > 0 {
		return false
	}
	m.writing = true
	return true
}

// Lock locks m for writing.
func (m *RWMutex) Lock() {
	if !m.TryLock() {
		intrinsic.Fatal("deadlock: Lock of a sync.RWMutex that is already locked")
	}
}

// Unlock undoes Lock.
func (m *RWMutex) Unlock() {
	if !m.writing {
		intrinsic.Fatal("sync: Unlock of unlocked RWMutex")
	}
	m.writing = false
}

// TryRLock locks m for reading if it is not locked for writing.
func (m *RWMutex) TryRLock() bool {
	if !m.writing {
		m.readers++
	}
	return !m.writing
}

// RLock locks m for reading.
func (m *RWMutex) RLock() {
	if !m.TryRLock() {
		intrinsic.Fatal("deadlock: RLock of a sync.RWMutex that is locked for writing")
	}
}

// RUnlock undoes one RLock.
func (m *RWMutex) RUnlock() {
	if m.readers == 0 {
		intrinsic.Fatal("sync: RUnlock of unlocked RWMutex")
	}
	m.readers--
}

// A Locker is a sync.Locker.
type Locker interface {
	Lock()
	Unlock()
}

// RLocker returns m's RLock and RUnlock as a Locker.
func (m *RWMutex) RLocker() Locker { return (*rlocker)(m) }

type rlocker RWMutex

func (r *rlocker) Lock()   { (*RWMutex)(r).RLock() }
func (r *rlocker) Unlock() { (*RWMutex)(r).RUnlock() }

// A Once is a sync.Once.
type Once struct{ started, done bool }

// Do calls f if it is the first call.
func (o *Once) Do(f func()) {
	if o.done {
		return
	}
	if o.started {
		intrinsic.Fatal("deadlock: sync.Once.Do inside its own function")
	}
	o.started = true
	defer func() { o.done = true }()
	f()
}
