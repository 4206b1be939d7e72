package proposal

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

// A Draft is a change that a run suggests.
type Draft struct {
	Run      ledger.RunID
	Who      string  // the run's name in the ledger
	Doc      string  // a path, which goes through the gate
	Baseline Version // the version that the run read
	Span     Span    // of that version; it may be empty
	After    string  // the text for the span
}

// Offer opens a card and returns its id. It changes no document. Offering an open
// card again returns its id and writes nothing, and offering a decided or
// withdrawn one again is E_INVALID_ARGS. A baseline that is not the document's
// version is E_VERSION_CONFLICT.
func (s *Store) Offer(ctx context.Context, draft Draft) (id ID, err error) {
	at, err := s.workspace.Locate(draft.Doc)
	if err != nil {
		return ID{}, err
	}
	if err := s.writable(at.Address()); err != nil {
		return ID{}, err
	}
	err = s.withDocument(ctx, at.Address(), func(doc Locked) error {
		content, err := doc.Read()
		if err != nil {
			return err
		}
		o, err := draft.offer(at.Address(), content)
		if err != nil {
			return err
		}
		id = o.id(draft.Run)
		return s.open(id, ledger.Entry{Run: draft.Run, Who: draft.Who, Addr: o.Doc, Kind: kindOffered, Data: o})
	})
	if err != nil {
		return ID{}, err
	}
	return id, nil
}

func (d Draft) offer(addr gate.Address, content []byte) (*offer, error) {
	if VersionOf(content) != d.Baseline {
		return nil, fault.New(fault.VersionConflict, actionOffer, fmt.Sprintf("%q has changed since it was read", addr), "read it again, and offer again")
	}
	if d.Span.Start < 0 || d.Span.End < d.Span.Start || d.Span.End > len(content) {
		return nil, invalid(actionOffer, fmt.Sprintf("%d to %d is not a span of the %d bytes of %q", d.Span.Start, d.Span.End, len(content), addr), "correct the span")
	}
	o := &offer{Doc: addr.String(), Baseline: d.Baseline, Start: d.Span.Start, End: d.Span.End, Before: string(content[d.Span.Start:d.Span.End]), After: d.After}
	const advice = "offer whole characters of UTF-8 text, and a large change as several cards"
	switch {
	case textProblem(o.Before) != "":
		return nil, invalid(actionOffer, "the old text "+textProblem(o.Before), advice)
	case textProblem(o.After) != "":
		return nil, invalid(actionOffer, "the new text "+textProblem(o.After), advice)
	case o.Start == o.End && splitsCharacter(content, o.Start):
		return nil, invalid(actionOffer, fmt.Sprintf("byte %d is inside a character", o.Start), advice)
	case o.Before == o.After:
		return nil, invalid(actionOffer, "the old and new texts are the same", "offer a change")
	}
	return o, nil
}

func splitsCharacter(content []byte, at int) bool {
	return at < len(content) && !utf8.RuneStart(content[at])
}

// open records an offer, unless its card is open already.
func (s *Store) open(id ID, offered ledger.Entry) error {
	card, err := s.lookUp(id)
	if err != nil {
		return err
	}
	if card != nil {
		return s.record() // whoever wrote it may have died before the sync
	}
	how, err := s.closedAs(id)
	if err != nil {
		return err
	}
	if how != "" {
		return invalid(actionOffer, fmt.Sprintf("this very card, %s, is already %s", id, how), "offer something different")
	}
	return s.record(offered)
}

// Withdraw closes an open card. Only the run that offered it can: anything else
// is E_INVALID_ARGS.
func (s *Store) Withdraw(ctx context.Context, run ledger.RunID, who string, id ID) error {
	card, err := s.mustBeOpen(actionWithdraw, id)
	if err != nil {
		return err
	}
	if card.Run != run {
		return invalid(actionWithdraw, fmt.Sprintf("card %s was offered by another run", id), "leave it for a person to reject")
	}
	addr, err := gate.Parse(card.Offer.Doc)
	if err != nil {
		return err
	}
	return s.withDocument(ctx, addr, func(Locked) error {
		if _, err := s.mustBeOpen(actionWithdraw, id); err != nil {
			return err
		}
		return s.record(ledger.Entry{Run: run, Who: who, Addr: addr.String(), Kind: kindWithdrawn, Data: withdrawn{id}})
	})
}
