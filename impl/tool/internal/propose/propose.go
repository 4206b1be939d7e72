// Package propose is the tool with which a run offers and withdraws proposals.
package propose

import (
	"context"
	"fmt"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/patch"
)

// who is the name that a pipeline gives its caller by default.
const who = "agent"

type arguments struct {
	Action   string  `json:"action" jsonschema:"offer or withdraw"`
	Path     string  `json:"path,omitempty" jsonschema:"to offer: the file, from the workspace's root"`
	Old      string  `json:"old,omitempty" jsonschema:"to offer: the exact text to replace, which must occur once"`
	New      *string `json:"new,omitempty" jsonschema:"to offer: the text to put in its place; empty to delete it"`
	Proposal string  `json:"proposal,omitempty" jsonschema:"to withdraw: the id that the offer answered"`
}

type result struct {
	Proposal proposal.ID `json:"proposal"`
}

type proposer struct {
	workspace *gate.Workspace
	store     *proposal.Store
}

// New returns the tool. It needs no approval, since it changes no document.
func New(workspace *gate.Workspace, store *proposal.Store) *tool.Tool {
	return tool.New(tool.Spec{
		Name: "proposal",
		Description: "Offer a change to a file, for a person to accept, amend or reject sentence by sentence, or withdraw an offer of yours. " +
			"The file does not change until they decide. Any other change to the file makes the offer stale. Old and new hold at most 65,536 bytes each.",
		Risk:    tool.Read,
		Profile: tool.Profile{SideEffect: tool.Idempotent, PathFields: []string{"path"}, MaxFiles: 1, AuditFields: []string{"action", "path", "proposal"}},
	}, proposer{workspace, store}.run)
}

func (p proposer) run(ctx context.Context, c tool.Context, args arguments) (r result, err error) {
	switch {
	case args.Action == "offer" && args.Path != "" && args.New != nil && args.Proposal == "":
		r.Proposal, err = p.offer(ctx, c.Run, args.Path, patch.Replacement{Old: args.Old, New: *args.New})
	case args.Action == "offer":
		err = invalid("an offer takes path, old and new", "give those three, and no proposal")
	case args.Action != "withdraw":
		err = invalid(fmt.Sprintf("%.40q is not an action", args.Action), `use "offer" or "withdraw"`)
	case r.Proposal.UnmarshalText([]byte(args.Proposal)) != nil:
		err = invalid(fmt.Sprintf("%.80q is not a proposal's id", args.Proposal), "give as proposal the 64 hex digits that the offer answered")
	default:
		err = p.store.Withdraw(ctx, c.Run, who, r.Proposal)
	}
	return r, err
}

func (p proposer) offer(ctx context.Context, run ledger.RunID, path string, change patch.Replacement) (proposal.ID, error) {
	at, err := files.LocatePresent(p.workspace, path)
	if err != nil {
		return proposal.ID{}, err
	}
	content, err := document.Read(p.workspace, at)
	if err != nil {
		return proposal.ID{}, err
	}
	if err := grep.Sniff(content); err != nil {
		return proposal.ID{}, invalid(fmt.Sprintf("%q: %v", at.Address(), err), "only UTF-8 text takes proposals")
	}
	text := string(content)
	change = change.For(text)
	start, err := onlyPlace(at.Address(), text, change)
	if err != nil {
		return proposal.ID{}, err
	}
	return p.store.Offer(ctx, proposal.Draft{
		Run: run, Who: who, Doc: at.Address().String(), Baseline: proposal.VersionOf(content),
		Span: proposal.Span{Start: start, End: start + len(change.Old)}, After: change.New,
	})
}

// onlyPlace returns the offset of the one occurrence of the old text.
func onlyPlace(addr gate.Address, text string, change patch.Replacement) (int, error) {
	if change.Old == "" {
		if text != "" {
			return 0, invalid("old is empty, and the file is not", "to add text, give the text next to it in both old and new")
		}
		return 0, nil
	}
	switch lines := change.Lines(text, 2); len(lines) {
	case 0:
		return 0, invalid(fmt.Sprintf("%q does not hold old: it occurs 0 times", addr), change.MissAdvice(text))
	case 1:
		return strings.Index(text, change.Old), nil
	default:
		return 0, invalid(fmt.Sprintf("%q holds old %d times, first at lines %d and %d", addr, max(2, strings.Count(text, change.Old)), lines[0], lines[1]),
			"add the text around the one that you mean")
	}
}

func invalid(subject, recovery string) error {
	return fault.New(fault.InvalidArgs, "proposal", subject, recovery)
}
