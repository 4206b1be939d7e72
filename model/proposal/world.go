package proposal

import (
	"fmt"
	"slices"
)

// An Answer is how a command ends.
type Answer string

// The answers.
const (
	Done     Answer = ""
	Invalid  Answer = "E_INVALID_ARGS"
	Conflict Answer = "E_VERSION_CONFLICT"
)

// A Card is its own id, and holds the whole text of its baseline for a version.
type Card struct {
	Run        int
	Doc        string
	Baseline   string
	Start, End int
	After      string
}

// A Decision is the verdicts on a card that was split into Slices.
type Decision struct {
	Card     Card
	Slices   []Slice
	Verdicts []Verdict
}

// A World is documents and cards where nothing crashes, and nothing is stored.
type World struct {
	Docs   map[string]string
	Open   []Card // oldest first
	closed map[Card]bool
	idems  map[string]string // to the request, printed
}

// NewWorld returns a world with those documents.
func NewWorld(docs map[string]string) *World {
	return &World{Docs: docs, closed: map[Card]bool{}, idems: map[string]string{}}
}

// Offer opens a card that is based on its document as it is now.
func (w *World) Offer(card Card) Answer {
	if w.closed[card] || card.Baseline[card.Start:card.End] == card.After {
		return Invalid
	}
	if !slices.Contains(w.Open, card) {
		w.Open = append(w.Open, card)
	}
	return Done
}

// Withdraw closes an open card for the run that offered it.
func (w *World) Withdraw(run int, card Card) Answer {
	if !slices.Contains(w.Open, card) || card.Run != run {
		return Invalid
	}
	w.close(card)
	return Done
}

func (w *World) close(card Card) {
	w.closed[card] = true
	w.Open = slices.DeleteFunc(w.Open, func(open Card) bool { return open == card })
}

// Decide closes cards of one document, and makes the edits that they accept.
func (w *World) Decide(doc, idem string, decisions []Decision) Answer {
	request := fmt.Sprintf("%q %#v", doc, decisions)
	if first, seen := w.idems[idem]; seen && first == request {
		return Done
	} else if seen {
		return Invalid
	}
	var edits []Edit
	stale := false
	for i, d := range decisions {
		namedBefore := slices.ContainsFunc(decisions[:i], func(earlier Decision) bool { return earlier.Card == d.Card })
		if !slices.Contains(w.Open, d.Card) || d.Card.Doc != doc || namedBefore || !Allowed(d.Slices, d.Verdicts) {
			return Invalid
		}
		if len(d.Verdicts) > 0 {
			edits = append(edits, Edit{d.Card.Start, d.Card.End, Result(d.Slices, d.Verdicts)})
			stale = stale || d.Card.Baseline != w.Docs[doc]
		}
	}
	if stale {
		return Conflict
	}
	for i, edit := range edits {
		if slices.ContainsFunc(edits[:i], edit.Overlaps) {
			return Invalid
		}
	}
	w.Docs[doc], w.idems[idem] = apply(w.Docs[doc], edits), request
	for _, d := range decisions {
		w.close(d.Card)
	}
	return Done
}

// apply goes through the text byte by byte. At each place come the edits with an
// empty span there, then the one that starts there, then the byte if none covers it.
func apply(text string, edits []Edit) string {
	result := ""
	for at := 0; at <= len(text); at++ {
		own := text[at:min(at+1, len(text))]
		for _, edit := range edits {
			switch {
			case edit.Start == at && edit.End == at:
				result += edit.Text
			case edit.Start == at:
				own = edit.Text
			case edit.Start < at && at < edit.End:
				own = ""
			}
		}
		result += own
	}
	return result
}
