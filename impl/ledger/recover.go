package ledger

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

const actionRecover = "recover the ledger"

// NewRunID returns a fresh id: a version 7 UUID, so that ids sort by time.
func NewRunID() RunID {
	var id RunID
	binary.BigEndian.PutUint64(id[:8], uint64(time.Now().UnixMilli())<<16)
	rand.Read(id[6:]) // it never returns an error
	id[6], id[8] = id[6]&0x0f|0x70, id[8]&0x3f|0x80
	return id
}

func runLockName(run RunID) string { return "run-" + run.String() + ".lock" }

// HoldRun marks a run as alive, so that [Ledger.Recover] in any process leaves
// its calls alone, until the result is closed or this process ends. Hold a run
// before recording its first call. Several holders may share one run.
func (l *Ledger) HoldRun(run RunID) (io.Closer, error) {
	hold := &runHold{ledger: l, name: runLockName(run)}
	// Run locks are taken, probed and removed only under the append lock, so no
	// one can lock a file that another is about to remove.
	err := l.locked(func() (err error) {
		hold.lock, err = l.folder.Lock(hold.name, true)
		return storageError("lock the run", err)
	})
	if err != nil {
		return nil, err
	}
	return hold, nil
}

type runHold struct {
	ledger *Ledger
	name   string
	lock   io.Closer
}

func (h *runHold) Close() error {
	err := h.lock.Close()
	// Only tidying: a file that stays is removed by the next recovery.
	_ = h.ledger.locked(func() error {
		_, err := h.ledger.probeRunLock(h.name)
		return err
	})
	return storageError("unlock the run", err)
}

// probeRunLock reports whether a run lock is held, and removes it if not.
func (l *Ledger) probeRunLock(name string) (held bool, err error) {
	if held, err = l.folder.Locked(name); err == nil && !held {
		err = l.folder.Remove(name)
	}
	return held, err
}

// Recover closes each dangling call of a run that no one holds with a
// tool_result whose error is E_TOOL_OUTCOME_UNKNOWN, and returns those calls.
// It runs nothing again, and recovering twice writes nothing more.
func (l *Ledger) Recover() ([]Call, error) {
	var abandoned []Call
	err := l.locked(func() error {
		held, err := l.heldRunLocks()
		if err != nil {
			return storageError(actionRecover, err)
		}
		abandoned = l.calls.Abandoned(func(run RunID) bool { return held[runLockName(run)] })
		if len(abandoned) == 0 {
			return nil
		}
		entries := make([]Entry, len(abandoned))
		for i, call := range abandoned {
			entries[i] = unknownOutcome(call)
		}
		_, err = l.writeEntries(entries)
		return err
	})
	if err != nil {
		return nil, err
	}
	return abandoned, nil
}

func (l *Ledger) heldRunLocks() (map[string]bool, error) {
	names, err := l.folder.List()
	held := make(map[string]bool)
	for _, name := range names {
		if err == nil && strings.HasPrefix(name, "run-") && strings.HasSuffix(name, ".lock") {
			held[name], err = l.probeRunLock(name)
		}
	}
	return held, err
}

func unknownOutcome(call Call) Entry {
	type failure struct {
		*fault.Error
		Retry string `json:"retry"`
	}
	type result struct {
		Name  json.RawMessage `json:"name"`
		ID    json.RawMessage `json:"tool_use_id"`
		Error failure         `json:"error"`
	}
	return Entry{Run: call.Run, Who: call.Who, Kind: kindToolResult, Data: result{
		Name: json.RawMessage(cmp.Or(call.Name, "null")),
		ID:   json.RawMessage(cmp.Or(call.ID, "null")),
		Error: failure{Retry: "no", Error: fault.New(fault.ToolOutcomeUnknown, "recover a call",
			fmt.Sprintf("the run ended before the call at seq %d had a result", call.Seq),
			"it may or may not have taken effect; look at what it would have changed before trying again")},
	}}
}
