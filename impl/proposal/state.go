package proposal

import (
	"encoding/json"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

// All state is a fold of records of these kinds.
const (
	kindOffered   = "proposal_offered"
	kindWithdrawn = "proposal_withdrawn"
	kindDecided   = "proposal_decided"
	kindWritten   = "document_written"
	kindStarted   = "decision_started"
	kindAbandoned = "decision_abandoned"
)

type withdrawn struct {
	Proposal ID `json:"proposal"`
}

type decided struct {
	Idem     string      `json:"idem"`
	Proposal ID          `json:"proposal"`
	TextHash ledger.Hash `json:"text_hash"` // of what the span became, whatever a later splitter does
	Verdicts []Verdict   `json:"verdicts"`
}

type written struct {
	At       string  `json:"at"` // the document's address
	Baseline Version `json:"baseline"`
	Bytes    int     `json:"bytes"`
	Idem     string  `json:"idem"`
	Version  Version `json:"version"`
}

// started holds all that is needed to finish a decision after a crash.
type started struct {
	Doc        string        `json:"doc"` // the real address
	Request    Request       `json:"request"`
	Save       *written      `json:"save"`        // nil if every card is rejected
	TextHashes []ledger.Hash `json:"text_hashes"` // one for each decision
}

type abandoned struct {
	Doc    string `json:"doc"`
	Idem   string `json:"idem"`
	Reason string `json:"reason"`
}

// reference is what the folds need of the records that refer to earlier ones.
type reference struct {
	At       string `json:"at"`
	Doc      string `json:"doc"`
	Idem     string `json:"idem"`
	Proposal ID     `json:"proposal"`
}

func decode[T any](record ledger.Record) (data T, ok bool) {
	ok = json.Unmarshal(record.Data, &data) == nil
	return data, ok
}

// present is what is open now. Its size does not grow with the history.
type present struct {
	Cards      map[ID]*openCard
	Unfinished map[string]unfinished // by document
}

type unfinished struct {
	Started started
	Who     string
	Written bool // its document_written is in the ledger
}

func (p *present) apply(record ledger.Record) {
	if p.Cards == nil {
		p.Cards, p.Unfinished = make(map[ID]*openCard), make(map[string]unfinished)
	}
	switch record.Kind {
	case kindOffered:
		if o, ok := decode[offer](record); ok && o.wellFormed() {
			if id := o.id(record.Run); p.Cards[id] == nil {
				p.Cards[id] = &openCard{Offer: o, Run: record.Run, Seq: record.Seq, Millis: record.Millis}
			}
		}
	case kindStarted:
		if s, ok := decode[started](record); ok && len(s.TextHashes) > 0 && len(s.TextHashes) == len(s.Request.Decisions) {
			p.Unfinished[s.Doc] = unfinished{Started: s, Who: record.Who}
		}
	case kindWritten:
		ref, _ := decode[reference](record)
		if u, ok := p.Unfinished[ref.At]; ok && u.Started.Request.Idem == ref.Idem {
			u.Written = true
			p.Unfinished[ref.At] = u
		}
	case kindAbandoned:
		ref, _ := decode[reference](record)
		delete(p.Unfinished, ref.Doc)
	case kindDecided, kindWithdrawn:
		ref, _ := decode[reference](record)
		p.close(ref.Proposal)
	}
}

func (o *offer) wellFormed() bool {
	_, err := gate.Parse(o.Doc)
	return err == nil && 0 <= o.Start && o.Start <= o.End && o.End-o.Start == len(o.Before) &&
		textProblem(o.Before) == "" && textProblem(o.After) == ""
}

// close also ends an unfinished decision, if this is the last of its cards.
func (p *present) close(id ID) {
	card := p.Cards[id]
	if card == nil {
		return
	}
	delete(p.Cards, id)
	if decisions := p.Unfinished[card.Offer.Doc].Started.Request.Decisions; len(decisions) > 0 && decisions[len(decisions)-1].Proposal == id {
		delete(p.Unfinished, card.Offer.Doc)
	}
}

// past is what may not be used again. It is a view of its own, so that queries
// never load it.
type past struct {
	Closed map[ID]string     // "decided" or "withdrawn"
	Idems  map[string]uint64 // the seq of the first record with each
}

func (p *past) apply(record ledger.Record) {
	if p.Closed == nil {
		p.Closed, p.Idems = make(map[ID]string), make(map[string]uint64)
	}
	switch record.Kind {
	case kindStarted:
		s, _ := decode[started](record)
		p.use(s.Request.Idem, record.Seq)
	case kindAbandoned:
		ref, _ := decode[reference](record)
		delete(p.Idems, ref.Idem)
	case kindDecided:
		ref, _ := decode[reference](record)
		p.Closed[ref.Proposal] = "decided"
		p.use(ref.Idem, record.Seq) // another program may decide with no decision_started
	case kindWithdrawn:
		ref, _ := decode[reference](record)
		p.Closed[ref.Proposal] = "withdrawn"
	}
}

func (p *past) use(idem string, seq uint64) {
	if _, used := p.Idems[idem]; !used {
		p.Idems[idem] = seq
	}
}
