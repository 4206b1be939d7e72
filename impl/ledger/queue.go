package ledger

import (
	"sync"
	"time"
)

// A queue gathers concurrent appends into batches, each with one write and one sync.
//
// When a batch is done its members are likely to append again at once. Going
// ahead without them would split the appenders into groups that take turns at
// the disk, so the next leader waits for them, though no longer than a commit
// takes. A lone appender never waits.
type queue struct {
	turn     sync.Mutex // held by the leader of the batch being committed
	deadline time.Time  // for the next batch to fill; guarded by turn

	mu       sync.Mutex
	forming  *batch
	expected int // how many appends were under way when the last commit ended
}

const maxPatience = 2 * time.Millisecond

type batch struct {
	members int
	records []*Record
	full    chan struct{} // closed when the expected members have joined, if the leader waits
	done    chan struct{} // closed once first and err are set
	first   uint64
	err     error
}

// join adds records to the forming batch, at place. The first to join leads it.
func (q *queue) join(records []*Record) (b *batch, place uint64, leads bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if leads = q.forming == nil; leads {
		q.forming = &batch{records: make([]*Record, 0, q.expected), done: make(chan struct{})}
	}
	b = q.forming
	place = uint64(len(b.records))
	b.records = append(b.records, records...)
	if b.members++; b.full != nil && b.members == q.expected {
		close(b.full)
	}
	return b, place, leads
}

// commit lets b, the forming batch, fill, and runs store in its turn.
func (q *queue) commit(b *batch, store func() error) {
	q.turn.Lock()
	defer q.turn.Unlock()
	defer close(b.done)
	q.seal(b)

	start := time.Now()
	b.err = store()
	q.deadline = time.Now().Add(min(time.Since(start), maxPatience))

	q.mu.Lock()
	defer q.mu.Unlock()
	if q.expected = b.members; q.forming != nil {
		q.expected += q.forming.members
	}
}

func (q *queue) seal(b *batch) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if b.members < q.expected {
		b.full = make(chan struct{})
		q.mu.Unlock()
		select {
		case <-b.full:
		case <-time.After(time.Until(q.deadline)):
		}
		q.mu.Lock()
	}
	q.forming = nil
}
