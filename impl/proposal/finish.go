package proposal

import (
	"errors"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

// Finish ends a decision on the document at addr that a crash cut short, if there
// is one. The Store does this itself. The standard edit tool, which takes the same
// lock, calls Finish before it writes; no other caller needs to.
//
// A document still at the decision's old version is saved now, and one at its new
// version needs only the records. At any other version something that takes no
// lock has written since, and there is no telling whether the save happened: the
// decision is abandoned, which leaves its cards open, and stale.
func (s *Store) Finish(doc Locked, addr gate.Address) error {
	u, found, err := s.unfinishedOn(addr)
	if err != nil || !found {
		return err
	}
	if u.Started.Save == nil || u.Written {
		return s.complete(u)
	}
	// Its process may have died before decision_started was synced.
	if err := s.record(); err != nil {
		return err
	}
	content, err := s.contentToSave(doc, addr, &u.Started)
	if errors.Is(err, fault.StorageFatal) {
		return err // it may pass, so leave the decision for the next try
	}
	if err != nil {
		return s.abandon(u, err)
	}
	// Saved even if it is there already, as the first save may not be durable.
	if err := doc.Replace(content); err != nil {
		return s.afterFailedSave(doc, u, err)
	}
	return s.complete(u)
}

func (s *Store) unfinishedOn(addr gate.Address) (u unfinished, found bool, err error) {
	err = s.present.Read(func(p *present) { u, found = p.Unfinished[addr.String()] })
	return u, found, err
}

// contentToSave returns the content of the decision's new version.
func (s *Store) contentToSave(doc Locked, addr gate.Address, decision *started) ([]byte, error) {
	content, err := doc.Read()
	if err != nil || VersionOf(content) == decision.Save.Version {
		return content, err
	}
	if VersionOf(content) != decision.Save.Baseline {
		return nil, errors.New("the document has changed since, and whether the save happened first is not known")
	}
	again, content, err := s.plan(doc, addr, decision.Request)
	if err == nil && (again.Save == nil || *again.Save != *decision.Save) {
		err = errors.New("the request no longer gives the version that it gave")
	}
	return content, err
}

// afterFailedSave abandons a decision whose save failed, so that it does not land
// later, unasked. If the new version may be in place all the same, it leaves the
// decision to be finished, and returns cause.
func (s *Store) afterFailedSave(doc Locked, u unfinished, cause error) error {
	content, err := doc.Read()
	if errors.Is(err, fault.StorageFatal) || (err == nil && VersionOf(content) == u.Started.Save.Version) {
		return cause
	}
	return s.abandon(u, cause)
}

func (s *Store) abandon(u unfinished, reason error) error {
	doc := u.Started.Doc
	return s.record(ledger.Entry{Who: u.Who, Addr: doc, Kind: kindAbandoned, Data: abandoned{doc, u.Started.Request.Idem, reason.Error()}})
}

// complete appends those of a saved decision's records that are still missing.
func (s *Store) complete(u unfinished) error {
	var entries []ledger.Entry
	decision := &u.Started
	if decision.Save != nil && !u.Written {
		entries = append(entries, ledger.Entry{Who: u.Who, Addr: decision.Doc, Kind: kindWritten, Data: decision.Save})
	}
	err := s.present.Read(func(p *present) {
		for i, d := range decision.Request.Decisions {
			if p.Cards[d.Proposal] != nil {
				entries = append(entries, ledger.Entry{Who: u.Who, Addr: decision.Doc, Kind: kindDecided,
					Data: decided{decision.Request.Idem, d.Proposal, decision.TextHashes[i], d.Verdicts}})
			}
		}
	})
	if err != nil {
		return err
	}
	return s.record(entries...)
}
