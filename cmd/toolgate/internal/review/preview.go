package review

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/proposal/core"
)

// A passage is a stretch of the document as a save would leave it.
type passage struct {
	Line int `json:"line"`
	// Parts alternate: text that stays, a card's text, text that stays, and so on.
	Parts []string `json:"parts"`
}

const actionPreview = "preview the save"

// preview answers what a request would write, and writes nothing. The text comes
// from the two functions that a save calls, so the page has no rules of its own.
func (a api) preview(r *http.Request) ([]passage, error) {
	request, err := readRequest(r)
	if err != nil {
		return nil, err
	}
	doc, content, err := a.load(r.Context(), request.Doc)
	if err != nil {
		return nil, err
	}
	changes, err := acceptedChanges(doc, request.Decisions)
	if err != nil || len(changes) == 0 {
		return []passage{}, err
	}
	at, err := a.box.Workspace.Locate(doc.Doc)
	if err == nil {
		err = a.box.WriteDomain.CheckWrite(at.Address())
	}
	if err != nil {
		return nil, err
	}
	result, refusal := core.Splice(content, *doc.Version, changes)
	switch refusal.Reason {
	case core.None:
		return passages(result, landings(changes)), nil
	case core.Overlap:
		line := 1 + bytes.Count(content[:changes[refusal.Index].Start], newline)
		return nil, fault.New(fault.InvalidArgs, actionPreview, fmt.Sprintf("two cards change the same text, at line %d", line), "reject one of them")
	default:
		return nil, fault.New(fault.InvalidArgs, actionPreview, "a card does not fit the document", "reject it")
	}
}

// acceptedChanges returns a change for each decision that accepts anything.
func acceptedChanges(doc proposal.Document, decisions []proposal.Decision) ([]core.Change, error) {
	unnamed := make(map[proposal.ID]proposal.Card)
	for _, card := range doc.Open {
		unnamed[card.ID] = card
	}
	var changes []core.Change
	for _, decision := range decisions {
		card, ok := unnamed[decision.Proposal]
		delete(unnamed, decision.Proposal)
		switch {
		case !ok:
			return nil, fault.New(fault.InvalidArgs, actionPreview, fmt.Sprintf("card %.8s is not open, or is named twice", decision.Proposal), "leave it out")
		case len(decision.Verdicts) == 0:
			continue
		case doc.Stale(card):
			return nil, fault.New(fault.VersionConflict, actionPreview, fmt.Sprintf("card %.8s is stale", card.ID), "reject it, and ask for a new one")
		}
		text, err := card.Preview(decision.Verdicts)
		if err != nil {
			return nil, err
		}
		changes = append(changes, core.Change{Accepts: true, Baseline: card.Baseline, Start: card.Span.Start, End: card.Span.End, Text: text})
	}
	return changes, nil
}

// landings returns where the changes' texts are once they are made, in order.
func landings(changes []core.Change) []proposal.Span {
	var spans []proposal.Span
	shift := 0
	for _, c := range slices.SortedStableFunc(slices.Values(changes), func(a, b core.Change) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	}) {
		spans = append(spans, proposal.Span{Start: c.Start + shift, End: c.Start + shift + len(c.Text)})
		shift += len(c.Text) - (c.End - c.Start)
	}
	return spans
}

// passages cuts the spans out of content, with the text around them. Spans whose
// surroundings meet share a passage.
func passages(content []byte, spans []proposal.Span) []passage {
	var all []passage
	line, counted := 1, 0
	for len(spans) > 0 {
		at := widen(content, spans[0]).Start
		line, counted = line+bytes.Count(content[counted:at], newline), at
		p, end := passage{Line: line}, at
		for len(spans) > 0 && widen(content, spans[0]).Start <= end {
			span := spans[0]
			p.Parts = append(p.Parts, string(content[at:span.Start]), string(content[span.Start:span.End]))
			at, end, spans = span.End, widen(content, span).End, spans[1:]
		}
		p.Parts = append(p.Parts, string(content[at:end]))
		all = append(all, p)
	}
	return all
}
