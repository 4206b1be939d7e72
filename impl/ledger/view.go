package ledger

import (
	"net/url"
	"sync"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// A View is a fold of the caller's own that keeps up with a ledger, whichever
// process appends. It is safe for concurrent use.
type View[S any] struct {
	folder disk.Folder
	name   string
	apply  func(*S, Record)

	mu      sync.Mutex
	loaded  bool
	current snapshot[S]
	saved   int64 // the Total of the snapshot on disk
}

// Follow returns a view whose state starts as the zero S, and to which apply is
// lent each known record in order. Apply must depend on nothing else, and must
// copy what it keeps of Data and Raw. Payloads are not checked against their
// kind, so it should pass over any that it cannot read.
//
// The state is kept in a snapshot under name, so that reading it does not cost
// the history. It must survive a round trip through encoding/json, and the name
// must change whenever S or apply does ("cards-v2"). Nothing is read until the
// first [View.Read]. Call Follow once for each view: the ledger keeps them all.
func Follow[S any](l *Ledger, name string, apply func(state *S, record Record)) *View[S] {
	v := &View[S]{folder: l.folder, name: "view-" + url.QueryEscape(name), apply: apply}
	l.viewsMu.Lock()
	defer l.viewsMu.Unlock()
	l.views = append(l.views, v)
	return v
}

// Read takes in what has been appended, and lends the state to look, which must
// neither change it nor append. Inside [Ledger.Update], that state is the one on
// which the new entries land.
func (v *View[S]) Read(look func(state *S)) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.catchUp(snapshotLagWhileUp); err != nil {
		return err
	}
	look(&v.current.State)
	return nil
}

// catchUp also saves the state if it is then lag bytes past its snapshot.
func (v *View[S]) catchUp(lag int64) error {
	if !v.loaded {
		v.current, v.loaded = loadSnapshot[S](v.folder, v.name), true
		v.saved = v.current.At.Total
	}
	_, err := v.current.At.walk(v.folder, func(l *line) error {
		if l.Known {
			v.apply(&v.current.State, l.record())
		}
		return nil
	})
	if err == nil && v.current.At.Total-v.saved >= lag {
		v.current.save(v.folder, v.name)
		v.saved = v.current.At.Total
	}
	return err
}

// A checkpointer is a View of any state.
type checkpointer interface {
	checkpoint(evenIfUnread bool)
}

func (v *View[S]) checkpoint(evenIfUnread bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.loaded || evenIfUnread {
		_ = v.catchUp(snapshotLagAtClose) // the next Read meets the same fault, and reports it
	}
}
