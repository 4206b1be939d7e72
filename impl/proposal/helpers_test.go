package proposal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

var (
	ctx  = context.Background()
	runs = []ledger.RunID{{0: 1}, {0: 2}}
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantFault(t testing.TB, err error, code fault.Code, subject string) {
	t.Helper()
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Subject, subject) {
		t.Fatalf("got %v, want %s about %q", err, code, subject)
	}
}

// A site is a store on a real folder.
type site struct {
	*Store
	root string
	log  *ledger.Ledger
}

func newSite(t testing.TB, entries ...string) *site {
	s := openSite(testtree.Make(t, entries...))
	t.Cleanup(s.close)
	return s
}

func openSite(root string) *site {
	s := &site{root: root}
	s.log = must(ledger.Open(s.path(".toolgate/ledger")))
	s.Store = NewStore(must(gate.OpenWorkspace(root, gate.Options{})), s.log, nil)
	return s
}

func (s *site) close() { check(errors.Join(s.log.Close(), s.workspace.Close())) }

func (s *site) reopen() {
	s.close()
	*s = *openSite(s.root)
}

func (s *site) path(name string) string { return filepath.Join(s.root, name) }
func (s *site) read(name string) string { return string(must(os.ReadFile(s.path(name)))) }

func (s *site) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	check(os.WriteFile(s.path(name), []byte(text), 0o666))
}

func (s *site) draft(doc, before, after string) Draft {
	text := s.read(doc)
	start := strings.Index(text, before)
	return Draft{Run: runs[0], Who: "agent", Doc: doc, Baseline: VersionOf([]byte(text)), Span: Span{start, start + len(before)}, After: after}
}

// offer returns the decision that accepts the whole of a new card.
func (s *site) offer(doc, before, after string) Decision {
	id := must(s.Offer(ctx, s.draft(doc, before, after)))
	return Decision{id, must(s.lookUp(id)).card(id).AcceptAll()}
}

func (s *site) send(doc string, idem int, decisions ...Decision) (Outcome, error) {
	return s.Decide(ctx, Request{Doc: doc, Idem: idemOf(idem), Decisions: decisions}, "person")
}

func idemOf(n int) string { return fmt.Sprintf("idem1-%032x", n) }

func rejection(d Decision) Decision { return Decision{Proposal: d.Proposal} }

// kinds verifies the ledger, and returns the kinds of its lines from seq on.
func (s *site) kinds(seq int) string {
	var kinds []string
	for _, record := range must(ledger.Verify(s.path(".toolgate/ledger"))).Records[seq:] {
		kinds = append(kinds, record.Kind)
	}
	return strings.Join(kinds, " ")
}

var errCrashed = fault.New(fault.StorageFatal, "crash", "the process is dead", "")

// A crasher lets a store take so many steps, and then nothing more reaches the
// disk. A step is a line, a save or the return from either.
type crasher struct {
	appender
	steps int
	die   func() // if not nil, called at the crash
}

func (s *site) crashAfter(steps int) *crasher {
	c, lock := &crasher{appender: s.ledger, steps: steps}, s.lock
	s.ledger = c
	s.lock = func(ctx context.Context, addr gate.Address) (Locked, func(), error) {
		doc, unlock, err := lock(ctx, addr)
		return crashingDocument{doc, c}, unlock, err
	}
	return c
}

func (c *crasher) step() error {
	if c.steps--; c.steps >= 0 {
		return nil
	}
	if c.die != nil {
		c.die()
	}
	return errCrashed
}

func (c *crasher) Update(decide func() ([]ledger.Entry, error)) (uint64, error) {
	seq, err := c.appender.Update(func() ([]ledger.Entry, error) {
		entries, err := decide()
		entries = entries[:min(len(entries), max(0, c.steps))]
		c.steps -= len(entries)
		return entries, err
	})
	if err != nil {
		return 0, err
	}
	return seq, c.step()
}

type crashingDocument struct {
	Locked
	crasher *crasher
}

func (d crashingDocument) Replace(content []byte) error {
	if err := d.crasher.step(); err != nil {
		return err
	}
	if err := d.Locked.Replace(content); err != nil {
		return err
	}
	return d.crasher.step()
}
