package ledger

import (
	"time"
)

// deferredSyncDelay is how long a line from AppendDeferred may stay unsynced.
const deferredSyncDelay = 100 * time.Millisecond

// Append adds the entries as consecutive lines, and returns the seq of the first
// once they are synced. Concurrent appends share a sync.
//
// An entry that cannot be recorded is E_INVALID_ARGS, and nothing is written.
// After a failed write or sync (E_STORAGE_FATAL) the Ledger refuses to go on;
// then, as after a crash, any prefix of the entries may be in the ledger.
func (l *Ledger) Append(entries ...Entry) (uint64, error) {
	records, err := prepare(entries)
	if err != nil {
		return 0, err
	}
	b, place, leads := l.queue.join(records)
	if leads {
		l.queue.commit(b, func() error {
			return l.locked(func() (err error) {
				if b.first, err = l.write(b.records); err != nil {
					return err
				}
				return l.out.sync()
			})
		})
	}
	<-b.done
	if b.err != nil {
		return 0, b.err
	}
	return b.first + place, nil
}

// AppendDeferred is [Ledger.Append] that does not wait for the sync. The lines
// are written at once, so other processes see them and they outlive this one.
// They are synced within 100 ms, or by the next Append, Sync or Close.
func (l *Ledger) AppendDeferred(entries ...Entry) (first uint64, err error) {
	records, err := prepare(entries)
	if err != nil {
		return 0, err
	}
	err = l.locked(func() (err error) {
		if l.syncTimer == nil {
			l.syncTimer = time.AfterFunc(deferredSyncDelay, l.syncDeferred)
		}
		first, err = l.write(records)
		return err
	})
	return first, err
}

func (l *Ledger) syncDeferred() {
	l.mu.Lock()
	l.syncTimer = nil
	l.mu.Unlock()
	_ = l.Sync() // a failure sticks, and the next append or Close reports it
}

// Sync returns once all that this Ledger has written is synced.
func (l *Ledger) Sync() error { return l.out.sync() }

// Update is a conditional [Ledger.Append]. It calls decide while no goroutine
// or process can append, and appends the entries that it returns, if any. So
// what decide learns from a [View] still holds when they land. An error from
// decide is returned as it is, and nothing is written.
//
// Decide may use views, Record, Records and Around, but no other method of l.
func (l *Ledger) Update(decide func() ([]Entry, error)) (first uint64, err error) {
	err = l.locked(func() error {
		entries, err := decide()
		if err != nil {
			return err
		}
		first, err = l.writeEntries(entries)
		return err
	})
	return first, err
}

// writeEntries writes and syncs. With no entries it still syncs, as its caller
// may act on lines that another process has yet to sync.
func (l *Ledger) writeEntries(entries []Entry) (uint64, error) {
	records, err := prepare(entries)
	if err != nil {
		return 0, err
	}
	first, err := l.write(records)
	if err != nil {
		return 0, err
	}
	return first, l.out.sync()
}

// maxScratchBytes is the largest buffer that is kept for the next write.
const maxScratchBytes = 1 << 20

// write chains the records on, and hands them to the system. It needs the
// append lock.
func (l *Ledger) write(records []*Record) (first uint64, err error) {
	first = l.at.Cursor.Next
	millis := uint64(max(0, l.now().UnixMilli()))
	text := l.scratch[:0]
	var written line
	for _, record := range records {
		record.Seq, record.Prev, record.Millis = l.at.Cursor.Next, l.at.Cursor.Prev, millis
		start := len(text)
		text = append(record.appendLine(text), '\n')
		length := int64(len(text) - start)
		if l.end.offset > 0 && l.end.offset+length > l.segmentLimit {
			if err := l.out.write(l.end.segment, text[:start]); err != nil {
				return 0, err
			}
			text, start, l.end = text[start:], 0, ending{segment: segment(record.Seq)}
		}
		// The writer gets no favours: its lines pass the readers' check.
		written.scan(text[start : len(text)-1])
		if err := l.at.accept(&written, l.end.segment); err != nil {
			return 0, l.out.fail(err)
		}
		written.trackCall(&l.calls)
		l.end.offset += length
	}
	if cap(text) <= maxScratchBytes {
		l.scratch = text
	}
	return first, l.out.write(l.end.segment, text)
}
