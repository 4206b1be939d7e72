package tool

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool/core"
)

const maxOpenApprovals = 256

// An Approval is a call that waits for a person. Its text comes from a model:
// make hidden characters visible before showing it.
type Approval struct {
	ID        string          `json:"id"`
	Run       ledger.RunID    `json:"run"` // the run that first asked
	Tool      string          `json:"tool"`
	Risk      Risk            `json:"risk"`
	Args      json.RawMessage `json:"args"` // an object with the profile's PromptFields
	Files     []string        `json:"files,omitempty"`
	Command   []string        `json:"command,omitempty"`
	Diff      string          `json:"diff,omitempty"`
	Warning   string          `json:"warning,omitempty"`
	Requested time.Time       `json:"requested"`
	Expires   time.Time       `json:"expires"`
}

// Approvals are the requests for approval in one ledger, whichever process made
// them. An approval is good for one run of one exact call, until it expires.
// Approvals is safe for concurrent use. Never let a tool reach it.
type Approvals struct {
	ledger   *ledger.Ledger
	tickets  *ledger.View[tickets]
	dir      string
	lifetime time.Duration
	now      func() time.Time
}

// NewApprovals follows the approvals in l. A request waits for lifetime, and so
// does a decision. A person must see a call with its secrets, which must stay out
// of the ledger, so an open request's text is a file in dir: a folder of its own
// that no tool can reach.
func NewApprovals(l *ledger.Ledger, dir string, lifetime time.Duration) *Approvals {
	return &Approvals{l, ledger.Follow(l, "approvals-v1", (*tickets).apply), dir, lifetime, time.Now}
}

// Pending returns the requests that wait for a person, oldest first.
func (a *Approvals) Pending() ([]Approval, error) {
	live, err := a.live()
	if err != nil {
		return nil, err
	}
	pending := []Approval{}
	for _, t := range live {
		if t.Allowed != nil {
			continue
		}
		approval, err := a.load(t.ID)
		if errors.Is(err, fs.ErrNotExist) {
			continue // it was decided a moment ago
		}
		if err != nil {
			return nil, promptFailure(err)
		}
		pending = append(pending, approval)
	}
	slices.SortFunc(pending, func(x, y Approval) int { return cmp.Or(x.Requested.Compare(y.Requested), cmp.Compare(x.ID, y.ID)) })
	return pending, nil
}

// Allow lets the call with that id run once. It fails with [fault.InvalidArgs]
// unless the id is pending. By names the way the person answered, for the ledger.
func (a *Approvals) Allow(id, by string) error { return a.decide(id, true, by) }

// Deny is [Approvals.Allow] for a no: the call's next try fails with E_APPROVAL_DENIED.
func (a *Approvals) Deny(id, by string) error { return a.decide(id, false, by) }

func (a *Approvals) decide(id string, allowed bool, by string) error {
	_, err := a.ledger.Update(func() ([]ledger.Entry, error) {
		live, err := a.live()
		if err != nil {
			return nil, err
		}
		if !live.pending(id) {
			return nil, fault.New(fault.InvalidArgs, "decide an approval",
				fmt.Sprintf("%.80q is not pending: it is unknown, decided or expired", id), "list the pending approvals")
		}
		decided := ticket{ID: id, Allowed: &allowed, By: by, Expires: a.now().Add(a.lifetime).UnixMilli()}
		return []ledger.Entry{{Run: live[id].Run, Who: "person", Kind: kindDecided, Data: decided}}, nil
	})
	if err == nil {
		_ = os.Remove(a.path(id)) // or else the next request sweeps it away
	}
	return err
}

// claim uses up the decision on the call that key stands for. If there is none,
// it makes sure that a request is open.
func (a *Approvals) claim(key, who string, asked Approval) (approval Approval, consent core.Consent, err error) {
	_, err = a.ledger.Update(func() ([]ledger.Entry, error) {
		live, err := a.live()
		if err != nil {
			return nil, err
		}
		for _, t := range live {
			if t.Key != key {
				continue
			}
			if t.Allowed != nil {
				if approval.ID, consent = t.ID, core.Withheld; *t.Allowed {
					consent = core.Given
				}
				return []ledger.Entry{{Run: asked.Run, Who: who, Kind: kindUsed, Data: ticket{ID: t.ID}}}, nil
			}
			if approval, err = a.load(t.ID); err == nil {
				return nil, nil
			}
			// Its text was lost, as in a crash, so a new request takes its place.
		}
		if approval, err = a.open(asked, live); err != nil {
			return nil, err
		}
		requested := ticket{ID: approval.ID, Key: key, Tool: approval.Tool, Expires: approval.Expires.UnixMilli()}
		return []ledger.Entry{{Run: asked.Run, Who: who, Kind: kindRequested, Data: requested}}, nil
	})
	if err != nil {
		return Approval{}, core.Awaited, err
	}
	return approval, consent, nil
}

// open saves the text of a new request, and removes that of closed ones.
func (a *Approvals) open(approval Approval, live tickets) (Approval, error) {
	if len(live) >= maxOpenApprovals {
		return Approval{}, fault.New(fault.ToolUnavailable, "ask for approval", fmt.Sprintf("%d approvals are open already", len(live)),
			"repeat the calls that a person has decided, or wait for the others to expire")
	}
	if err := os.MkdirAll(a.dir, 0o700); err != nil {
		return Approval{}, promptFailure(err)
	}
	saved, _ := os.ReadDir(a.dir) // only tidying
	for _, file := range saved {
		if id, ours := strings.CutSuffix(file.Name(), promptSuffix); ours && !live.pending(id) {
			_ = os.Remove(a.path(id))
		}
	}
	var id [6]byte
	rand.Read(id[:])
	approval.ID, approval.Requested = hex.EncodeToString(id[:]), a.now().UTC()
	approval.Expires = approval.Requested.Add(a.lifetime)
	text, err := encode(approval)
	if err == nil {
		err = os.WriteFile(a.path(approval.ID), text, 0o600)
	}
	return approval, promptFailure(err)
}

const promptSuffix = ".approval.json"

func (a *Approvals) path(id string) string {
	return filepath.Join(a.dir, filepath.Base(id)+promptSuffix)
}

// load takes a file that a crash cut short for a missing one.
func (a *Approvals) load(id string) (approval Approval, err error) {
	text, err := os.ReadFile(a.path(id))
	if err == nil && json.Unmarshal(text, &approval) != nil {
		err = fs.ErrNotExist
	}
	return approval, err
}

// live returns a copy of the tickets that have not expired.
func (a *Approvals) live() (live tickets, err error) {
	err = a.tickets.Read(func(all *tickets) { live = maps.Clone(*all) })
	live.expire(a.now().UnixMilli())
	return live, err
}

func promptFailure(err error) error {
	if err == nil {
		return nil
	}
	return &fault.Error{Code: fault.StorageFatal, Action: "keep a request for approval", Subject: err.Error(),
		Recovery: "ask the workspace's owner to check that folder and its disk", Cause: err}
}
