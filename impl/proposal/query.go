package proposal

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/document"
)

// A Document is the open cards of one document.
type Document struct {
	Doc     string   `json:"doc"`     // the real address
	Version *Version `json:"version"` // nil when the file is missing or unreadable
	Open    []Card   `json:"open"`    // oldest first
}

// Stale reports whether the document has moved on from a card's baseline, so
// that the card can only be rejected.
func (d Document) Stale(card Card) bool { return d.Version == nil || *d.Version != card.Baseline }

// Document returns the open cards of the document at path. Cards quote their
// document, so for a path that the gate denies now it fails with E_GATE_DENIED.
func (s *Store) Document(ctx context.Context, path string) (Document, error) {
	at, locateErr := s.workspace.Locate(path)
	if errors.Is(locateErr, fault.GateDenied) {
		return Document{}, locateErr
	}
	addr, err := s.resolve(path)
	if err != nil {
		return Document{}, err
	}
	if _, found, _ := s.unfinishedOn(addr); found {
		// Wait out a save, or finish it. If that fails, the cards are still worth showing.
		_ = s.withDocument(ctx, addr, func(Locked) error { return nil })
	}
	result := Document{Doc: addr.String(), Open: []Card{}}
	if locateErr == nil && at.Address() == addr {
		if content, err := document.Read(s.workspace, at); err == nil {
			result.Version = new(VersionOf(content))
		}
	}
	cards, ids, err := s.openCards()
	if err != nil {
		return Document{}, err
	}
	for _, id := range ids {
		if cards[id].Offer.Doc == result.Doc {
			result.Open = append(result.Open, cards[id].card(id))
		}
	}
	return result, nil
}

// A Summary says where an open card is.
type Summary struct {
	Doc string `json:"doc"`
	ID  ID     `json:"id"`
	At  uint64 `json:"at"` // when it was offered, in Unix milliseconds
}

// List returns every open card, newest first. It reads no document and splits no
// sentence, so it is cheap enough to poll.
func (s *Store) List() ([]Summary, error) {
	cards, ids, err := s.openCards()
	if err != nil {
		return nil, err
	}
	summaries := make([]Summary, 0, len(ids))
	for _, id := range slices.Backward(ids) {
		summaries = append(summaries, Summary{Doc: cards[id].Offer.Doc, ID: id, At: cards[id].Millis})
	}
	return summaries, nil
}

// openCards returns the open cards, and their ids with the oldest first.
func (s *Store) openCards() (cards map[ID]*openCard, ids []ID, err error) {
	err = s.present.Read(func(p *present) { cards = maps.Clone(p.Cards) })
	ids = slices.SortedFunc(maps.Keys(cards), func(a, b ID) int { return cmp.Compare(cards[a].Seq, cards[b].Seq) })
	return cards, ids, err
}
