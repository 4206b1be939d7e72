package tool

import (
	"encoding/json"
	"maps"

	"github.com/checkrelay/checkrelay/impl/ledger"
)

const (
	kindRequested = "call_approval_requested"
	kindDecided   = "call_approval_decided"
	kindUsed      = "call_approval_used"
)

// A ticket is the state of an approval. The data of each of its records is the
// part of a ticket which that record sets.
type ticket struct {
	ID      string       `json:"approval"`
	Run     ledger.RunID `json:"run,omitzero"`
	Key     string       `json:"call,omitempty"`
	Tool    string       `json:"name,omitempty"`
	Allowed *bool        `json:"allowed,omitempty"` // nil until a person decides
	By      string       `json:"by,omitempty"`
	Expires int64        `json:"expires_at,omitempty"`
}

// tickets is the fold of a ledger into its unused approvals, by id.
type tickets map[string]ticket

func (all *tickets) apply(record ledger.Record) {
	if record.Kind != kindRequested && record.Kind != kindDecided && record.Kind != kindUsed {
		return
	}
	var change ticket
	if json.Unmarshal(record.Data, &change) != nil {
		return
	}
	if *all == nil {
		*all = tickets{}
	}
	switch t, found := (*all)[change.ID]; {
	case record.Kind == kindRequested:
		all.expire(int64(record.Millis))
		maps.DeleteFunc(*all, func(_ string, old ticket) bool { return old.Key == change.Key })
		change.Run, change.Allowed = record.Run, nil
		(*all)[change.ID] = change
	case record.Kind == kindUsed:
		delete(*all, change.ID)
	case found:
		t.Allowed, t.Expires = change.Allowed, change.Expires
		(*all)[change.ID] = t
	}
}

func (all tickets) expire(now int64) {
	maps.DeleteFunc(all, func(_ string, t ticket) bool { return t.Expires <= now })
}

func (all tickets) pending(id string) bool {
	t, found := all[id]
	return found && t.Allowed == nil
}
