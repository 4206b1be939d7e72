package core

import (
	"cmp"
	"slices"
)

// A Change is one decided card.
type Change struct {
	Accepts    bool     // it has at least one verdict; if not, the rest is not looked at
	Baseline   [32]byte // the version that the span is of
	Start, End int      // a half-open span of bytes
	Text       string   // what goes there
}

// Splice returns a document, whose version is current, with the changes made as
// one save. Every change that accepts anything must be based on that version, and
// their spans must not overlap, though they may touch. Empty spans at one place
// are filled in the order given.
func Splice(document []byte, current [32]byte, changes []Change) ([]byte, Refusal) {
	for i, change := range changes {
		if change.Accepts && change.Baseline != current {
			return nil, Refusal{Stale, i}
		}
	}
	order := make([]int, len(changes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return compareSpans(changes[i], changes[j]) })

	result := make([]byte, 0, len(document))
	done := 0 // the document before this has been dealt with
	for _, i := range order {
		change := changes[i]
		switch {
		case !change.Accepts:
			continue
		case change.Start < 0 || change.End < change.Start || change.End > len(document):
			return nil, Refusal{OutsideDocument, i}
		case change.Start < done:
			return nil, Refusal{Overlap, i}
		}
		result = append(result, document[done:change.Start]...)
		result = append(result, change.Text...)
		done = change.End
	}
	return append(result, document[done:]...), Refusal{}
}

func compareSpans(a, b Change) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Compare(a.End, b.End)
}
