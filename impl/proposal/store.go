package proposal

import (
	"context"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

// A Store holds the proposals of one workspace. It is safe for concurrent use,
// and any number of processes may have one on the same workspace and ledger.
type Store struct {
	workspace *gate.Workspace
	ledger    appender
	writable  func(gate.Address) error
	lock      func(context.Context, gate.Address) (doc Locked, unlock func(), err error)
	present   *ledger.View[present]
	past      *ledger.View[past]
}

// An appender is a *ledger.Ledger, or in tests one that crashes.
type appender interface {
	Update(decide func() ([]ledger.Entry, error)) (uint64, error)
	Record(seq uint64) (ledger.Record, error)
}

// Locked is a document whose lock is held.
type Locked interface {
	// Read takes the document through the gate, and returns its content.
	Read() ([]byte, error)
	// Replace atomically swaps content in for what Read last returned.
	Replace(content []byte) error
}

// NewStore returns the store whose state is a fold of l. If writable is not nil,
// its error keeps a document from being proposed to and from being saved.
func NewStore(workspace *gate.Workspace, l *ledger.Ledger, writable func(gate.Address) error) *Store {
	if writable == nil {
		writable = func(gate.Address) error { return nil }
	}
	return &Store{
		workspace: workspace, ledger: l, writable: writable,
		lock: func(ctx context.Context, addr gate.Address) (Locked, func(), error) {
			doc, err := document.Lock(ctx, workspace, addr)
			if err != nil {
				return nil, nil, err
			}
			return doc, doc.Unlock, nil
		},
		present: ledger.Follow(l, "proposals-open-v1", (*present).apply),
		past:    ledger.Follow(l, "proposals-closed-v1", (*past).apply),
	}
}

// withDocument runs work under a document's lock, with no decision on it left
// unfinished. Every change to a document's cards happens in here, so they hold
// still for the length of work.
func (s *Store) withDocument(ctx context.Context, addr gate.Address, work func(Locked) error) error {
	doc, unlock, err := s.lock(ctx, addr)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.Finish(doc, addr); err != nil {
		return err
	}
	return work(doc)
}

// record appends entries, and syncs them and all before them.
func (s *Store) record(entries ...ledger.Entry) error {
	_, err := s.ledger.Update(func() ([]ledger.Entry, error) { return entries, nil })
	return err
}

// lookUp returns a card if it is open, and nil if not.
func (s *Store) lookUp(id ID) (card *openCard, err error) {
	err = s.present.Read(func(p *present) { card = p.Cards[id] })
	return card, err
}

// closedAs returns "decided", "withdrawn", or "" for a card that is neither.
func (s *Store) closedAs(id ID) (how string, err error) {
	err = s.past.Read(func(p *past) { how = p.Closed[id] })
	return how, err
}

// mustBeOpen returns a card, or an error that says what became of it.
func (s *Store) mustBeOpen(action string, id ID) (*openCard, error) {
	if card, err := s.lookUp(id); card != nil || err != nil {
		return card, err
	}
	how, err := s.closedAs(id)
	if err != nil {
		return nil, err
	}
	subject := fmt.Sprintf("card %s is unknown", id)
	if how != "" {
		subject = fmt.Sprintf("card %s is already %s", id, how)
	}
	return nil, invalid(action, subject, "only an open card can be named")
}

// resolve returns the real address for a person's path. A path that open cards
// name stands for itself, whatever is there now, so that they can be rejected.
func (s *Store) resolve(path string) (gate.Address, error) {
	named := false
	err := s.present.Read(func(p *present) {
		for _, card := range p.Cards {
			named = named || card.Offer.Doc == path
		}
	})
	if err != nil {
		return gate.Address{}, err
	}
	if named {
		return gate.Parse(path)
	}
	at, err := s.workspace.Locate(path)
	return at.Address(), err
}
