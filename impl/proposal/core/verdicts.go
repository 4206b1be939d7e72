// Package core is the pure part of deciding proposals: what verdicts make of a
// card, and what several cards make of a document.
//
// Most programs want package proposal, which calls this one for every decision.
// The proofs in obligations/proposal are about this code, and package proposal
// gives their bounds.
package core

// A Kind says what a proposal does with a slice.
type Kind string

// The kinds of slice.
const (
	Same   Kind = "same"
	Delete Kind = "delete"
	Insert Kind = "insert"
)

// A Slice is one sentence or line of a card, with the white space around it.
type Slice struct {
	Kind  Kind   `json:"kind"`
	Text  string `json:"text"`
	Lead  string `json:"lead"`
	Trail string `json:"trail"`
}

// A Verdict accepts one slice. Its JSON is {"slice": 1, "verdict": "accept"} or
// {"slice": 2, "verdict": {"amend": {"text": "..."}}}.
type Verdict struct {
	Slice int    // the index among all of the card's slices
	Amend bool   // accept an insert with Text in place of its own
	Text  string // used only with Amend
}

// A Reason is why verdicts or changes were refused.
type Reason int

// The reasons. Resolve gives the four after None, and Splice the last three.
const (
	None Reason = iota
	NoSuchSlice
	NamedTwice
	VerdictOnSame
	AmendedDelete
	Stale
	OutsideDocument
	Overlap
)

// A Refusal is a Reason and the index of the verdict or change at fault. The
// zero Refusal refuses nothing.
type Refusal struct {
	Reason Reason
	Index  int
}

// Resolve returns the text that a card's span gets under the verdicts:
//
//	slice    not named   accepted   amended
//	same     kept        refused    refused
//	delete   kept        removed    refused
//	insert   left out    added      added with the new text, in its own lead and trail
func Resolve(slices []Slice, verdicts []Verdict) (string, Refusal) {
	named := make([]bool, len(slices))
	given := make([]Verdict, len(slices))
	for i, verdict := range verdicts {
		switch at := verdict.Slice; {
		case at < 0 || at >= len(slices):
			return "", Refusal{NoSuchSlice, i}
		case named[at]:
			return "", Refusal{NamedTwice, i}
		case slices[at].Kind == Same:
			return "", Refusal{VerdictOnSame, i}
		case slices[at].Kind == Delete && verdict.Amend:
			return "", Refusal{AmendedDelete, i}
		default:
			named[at], given[at] = true, verdict
		}
	}
	var text []byte
	for i, slice := range slices {
		if given[i].Amend {
			slice.Text = given[i].Text
		}
		// A verdict brings an insert in, and takes a delete out.
		if named[i] == (slice.Kind == Insert) {
			text = append(text, slice.Lead+slice.Text+slice.Trail...)
		}
	}
	return string(text), Refusal{}
}
