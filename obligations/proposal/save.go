package proposal

import (
	"github.com/checkrelay/checkrelay/impl/proposal/core"
	model "github.com/checkrelay/checkrelay/model/proposal"
	"github.com/checkrelay/checkrelay/prove"
)

// The bounds of the proofs about one save.
const (
	maxCards         = 3
	maxDocumentBytes = 1 << 10
	maxTextBytes     = 1 << 10
)

// ProveSavePlan decides any cards: current or stale, and with any two ints for a span.
func ProveSavePlan(p *prove.P) {
	document, current := p.Bytes("document", 0, maxDocumentBytes), anyVersion(p)
	var all [maxCards]core.Change
	for i := range all {
		all[i] = anyChangeInside(p, document, current)
		if p.Bool("any_baseline") {
			all[i].Baseline = anyVersion(p)
		}
		if p.Bool("any_span") {
			all[i].Start, all[i].End = prove.Any[int](p, "wild_start"), prove.Any[int](p, "wild_end")
		}
	}
	changes := all[:p.Int("cards", 0, maxCards)]

	_, refusal := core.Splice(document, current, changes)

	fresh, inside, disjoint, staleRejected := true, true, true, false
	for i, c := range changes {
		staleRejected = staleRejected || (!c.Accepts && c.Baseline != current)
		if !c.Accepts {
			continue
		}
		fresh = fresh && c.Baseline == current
		inside = inside && 0 <= c.Start && c.Start <= c.End && c.End <= len(document)
		for _, earlier := range changes[:i] {
			if earlier.Accepts && editOf(earlier).Overlaps(editOf(c)) {
				disjoint = false
			}
		}
	}
	planned, mayBe := refusal.Reason == core.None, fresh && inside && disjoint
	p.Assert("planned_only_when_current", !planned || fresh)
	p.Assert("planned_only_when_disjoint", !planned || (inside && disjoint))
	p.Assert("planned_whenever_it_may_be", planned || !mayBe)
	p.Assert("conflict_exactly_when_stale", (refusal.Reason == core.Stale) == !fresh)
	p.Assert("refusal_names_a_card", planned || (0 <= refusal.Index && refusal.Index < len(changes)))
	p.Cover("touching_spans_saved", planned && len(changes) > 1 && all[0].Accepts && all[1].Accepts && all[0].Start < all[0].End && all[0].End == all[1].Start)
	p.Cover("stale_card_rejected", planned && staleRejected)
	p.Note("stale_card_rejected", staleRejected)
}

// ProveSavedBytes accounts for every byte of a save. By ProveSavePlan, a card that
// accepts anything is current and inside the document whenever there is one.
func ProveSavedBytes(p *prove.P) {
	document, current := p.Bytes("document", 0, maxDocumentBytes), anyVersion(p)
	var all [maxCards]core.Change
	for i := range all {
		all[i] = anyChangeInside(p, document, current)
	}
	changes := all[:p.Int("cards", 0, maxCards)]

	saved, refusal := core.Splice(document, current, changes)
	if refusal.Reason != core.None {
		return
	}

	// One byte of the old document, and one card, stand for all.
	at, which := p.Int("position", 0, len(document)), p.Int("card", 0, maxCards-1)
	card := all[which]
	length, movedTo, textAt, outside := len(document), at, card.Start, at < len(document)
	for i, c := range changes {
		if !c.Accepts {
			continue
		}
		growth := editOf(c).Growth()
		length += growth
		if c.End <= at {
			movedTo += growth
		}
		outside = outside && (at < c.Start || c.End <= at)
		if tied := card.End <= c.Start; c.End <= card.Start && (!tied || i < which) {
			textAt += growth
		}
	}
	p.Assert("length_is_accounted_for", len(saved) == length)
	if outside {
		p.Assert("bytes_outside_spans_unchanged", movedTo < len(saved) && saved[movedTo] == document[at])
	}
	if which < len(changes) && card.Accepts && len(card.Text) > 0 {
		offset := p.Int("offset", 0, len(card.Text)-1)
		p.Assert("each_text_lands_in_its_span", textAt+offset < len(saved) && saved[textAt+offset] == card.Text[offset])
	}
	p.Cover("byte_moved", outside && movedTo > at)
}

func anyVersion(p *prove.P) [32]byte { return [32]byte(p.Bytes("version", 32, 32)) }

func anyChangeInside(p *prove.P, document []byte, current [32]byte) core.Change {
	start := p.Int("start", 0, len(document))
	return core.Change{
		Accepts: p.Bool("accepts"), Baseline: current,
		Start: start, End: p.Int("end", start, len(document)), Text: p.String("text", 0, maxTextBytes),
	}
}

func editOf(c core.Change) model.Edit { return model.Edit{Start: c.Start, End: c.End, Text: c.Text} }
