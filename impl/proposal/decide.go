package proposal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal/core"
)

// Decide closes the request's cards, and saves what they accept as one new
// version of the document. By names the person, or their way in, for the ledger.
// Never let a tool reach it.
//
// A request that was sent before returns its first outcome and writes nothing,
// even if a crash cut it short. A refusal writes nothing, leaves every card open
// and does not use up the idem. It is E_VERSION_CONFLICT if a card that accepts
// anything is stale, the gate's error if the document may not be saved, and
// otherwise E_INVALID_ARGS. A card can always be rejected.
func (s *Store) Decide(ctx context.Context, request Request, by string) (Outcome, error) {
	request, err := request.normalized()
	if err != nil {
		return Outcome{}, err
	}
	decision, err := s.earlier(request)
	if err != nil {
		return Outcome{}, err
	}
	var addr gate.Address
	if decision != nil {
		addr, err = gate.Parse(decision.Doc)
	} else {
		addr, err = s.resolve(request.Doc)
	}
	if err != nil {
		return Outcome{}, err
	}
	err = s.withDocument(ctx, addr, func(doc Locked) (err error) {
		// Taking the lock may have finished or abandoned the earlier try.
		if decision, err = s.earlier(request); decision == nil && err == nil {
			decision, err = s.decide(doc, addr, request, by)
		}
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	return decision.outcome(), nil
}

// earlier returns the decision that has used the request's idem, if there is
// one. It is an error for that to be another request's.
func (s *Store) earlier(request Request) (*started, error) {
	var seq uint64
	var used bool
	if err := s.past.Read(func(p *past) { seq, used = p.Idems[request.Idem] }); err != nil || !used {
		return nil, err
	}
	record, err := s.ledger.Record(seq)
	if err != nil {
		return nil, err
	}
	if decision, ok := decode[started](record); ok && decision.Request.equal(request) {
		return &decision, nil
	}
	return nil, idemTaken(request)
}

func idemTaken(request Request) error {
	return invalid(actionDecide, request.Idem+" was used for a different request", "use a new idem for each request")
}

func (d *started) outcome() Outcome {
	outcome := Outcome{Doc: d.Doc, Idem: d.Request.Idem}
	if d.Save != nil {
		outcome.Version = &d.Save.Version
	}
	for _, decision := range d.Request.Decisions {
		outcome.Decided = append(outcome.Decided, decision.Proposal)
	}
	return outcome
}

func (s *Store) decide(doc Locked, addr gate.Address, request Request, by string) (*started, error) {
	decision, content, err := s.plan(doc, addr, request)
	if err != nil {
		return nil, err
	}
	_, err = s.ledger.Update(func() ([]ledger.Entry, error) {
		// The document's lock does not keep another document's request off this idem.
		var used bool
		if err := s.past.Read(func(p *past) { _, used = p.Idems[request.Idem] }); err != nil {
			return nil, err
		}
		if used {
			return nil, idemTaken(request)
		}
		return []ledger.Entry{{Who: by, Addr: decision.Doc, Kind: kindStarted, Data: decision}}, nil
	})
	if err != nil {
		return nil, err
	}
	u := unfinished{Started: *decision, Who: by}
	if decision.Save != nil {
		if err := doc.Replace(content); err != nil {
			if recordErr := s.afterFailedSave(doc, u, err); recordErr != nil {
				return nil, recordErr
			}
			return nil, err
		}
	}
	return decision, s.complete(u)
}

// plan checks a request against the cards and the document, and returns the
// decision and the new content. It writes nothing.
func (s *Store) plan(doc Locked, addr gate.Address, request Request) (*started, []byte, error) {
	cards, err := s.cardsOf(addr, request)
	if err != nil {
		return nil, nil, err
	}
	decision := &started{Doc: addr.String(), Request: request}
	changes := make([]core.Change, len(cards))
	for i, d := range request.Decisions {
		text, err := cards[i].card(d.Proposal).Preview(d.Verdicts)
		if err != nil {
			return nil, nil, err
		}
		o := &cards[i].Offer
		changes[i] = core.Change{Accepts: len(d.Verdicts) > 0, Baseline: o.Baseline, Start: o.Start, End: o.End, Text: text}
		decision.TextHashes = append(decision.TextHashes, VersionOf([]byte(text)))
	}
	first := slices.IndexFunc(changes, func(c core.Change) bool { return c.Accepts })
	if first < 0 {
		return decision, nil, nil
	}

	old, err := doc.Read()
	if errors.Is(err, fault.PathNotFound) {
		return nil, nil, refusalError(core.Refusal{Reason: core.Stale, Index: first}, decision)
	}
	if err == nil {
		err = s.writable(addr)
	}
	if err != nil {
		return nil, nil, err
	}
	current := VersionOf(old)
	content, refusal := core.Splice(old, current, changes)
	if refusal.Reason != core.None {
		return nil, nil, refusalError(refusal, decision)
	}
	// What the person was shown must be what is replaced, whoever wrote the offer.
	for i, change := range changes {
		if change.Accepts && string(old[change.Start:change.End]) != cards[i].Offer.Before {
			return nil, nil, refusalError(core.Refusal{Reason: core.OutsideDocument, Index: i}, decision)
		}
	}
	if len(content) > document.MaxBytes {
		return nil, nil, invalid(actionDecide, fmt.Sprintf("%q would grow past %d MiB", addr, document.MaxBytes>>20), "accept less")
	}
	decision.Save = &written{At: decision.Doc, Baseline: current, Bytes: len(content), Idem: request.Idem, Version: VersionOf(content)}
	return decision, content, nil
}

// cardsOf returns the request's cards, which must be open, distinct and on addr.
func (s *Store) cardsOf(addr gate.Address, request Request) ([]*openCard, error) {
	var cards []*openCard
	named := make(map[ID]bool)
	for _, d := range request.Decisions {
		card, err := s.mustBeOpen(actionDecide, d.Proposal)
		switch {
		case err != nil:
			return nil, err
		case named[d.Proposal]:
			return nil, invalid(actionDecide, fmt.Sprintf("card %s is named twice", d.Proposal), "give all its verdicts in one decision")
		case card.Offer.Doc != addr.String():
			return nil, invalid(actionDecide, fmt.Sprintf("card %s is on another document than %q", d.Proposal, addr), "send one request for each document")
		}
		named[d.Proposal], cards = true, append(cards, card)
	}
	return cards, nil
}

func refusalError(refusal core.Refusal, decision *started) error {
	id := decision.Request.Decisions[refusal.Index].Proposal
	switch refusal.Reason {
	case core.Stale:
		return fault.New(fault.VersionConflict, actionDecide, fmt.Sprintf("card %s is stale: %q has changed since it was offered", id, decision.Doc),
			"nothing was saved; reject the card, and ask for a new one")
	case core.Overlap:
		return invalid(actionDecide, fmt.Sprintf("card %s overlaps another that is accepted", id), "accept only one of the two")
	}
	return invalid(actionDecide, fmt.Sprintf("card %s does not hold the text that is at its span", id), "reject it")
}
