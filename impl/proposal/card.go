package proposal

import (
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal/core"
	"github.com/checkrelay/checkrelay/impl/proposal/internal/align"
)

// MaxTextBytes is the most that a card's text before, its text after, or one
// amendment may hold.
const MaxTextBytes = 1 << 16

type (
	// An ID names a card. It is a hash of the run and of all that the card holds.
	ID = ledger.Hash
	// A Version is the BLAKE3-256 of a document's bytes.
	Version = ledger.Hash
	// A Slice is one sentence or line of a card, with the white space around it.
	Slice = core.Slice
	// A Verdict accepts or amends one slice.
	Verdict = core.Verdict
)

// The kinds of slice.
const (
	Same   = core.Same
	Delete = core.Delete
	Insert = core.Insert
)

// VersionOf returns the version of a document that holds content.
func VersionOf(content []byte) Version { return blake3.Sum256(content) }

// A Span is a half-open range of bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// A Card is an open proposal. Its text comes from a model: make hidden
// characters visible before showing it.
type Card struct {
	ID       ID           `json:"id"`
	Run      ledger.RunID `json:"run"`
	Baseline Version      `json:"baseline"` // the version that Span is of
	Span     Span         `json:"span"`
	Slices   []Slice      `json:"slices"`
	Offered  uint64       `json:"offered"` // the seq of the line that offered it
}

// AcceptAll returns the verdicts that take the card as it was offered.
func (c Card) AcceptAll() []Verdict {
	var verdicts []Verdict
	for i, slice := range c.Slices {
		if slice.Kind != Same {
			verdicts = append(verdicts, Verdict{Slice: i})
		}
	}
	return verdicts
}

// Preview returns the text that the card's span would get under the verdicts,
// or the E_INVALID_ARGS with which [Store.Decide] would refuse them.
func (c Card) Preview(verdicts []Verdict) (string, error) {
	for _, verdict := range verdicts {
		if problem := textProblem(verdict.Text); verdict.Amend && problem != "" {
			return "", invalid(actionDecide, fmt.Sprintf("card %s, slice %d: the amendment %s", c.ID, verdict.Slice, problem), "correct the text")
		}
	}
	text, refusal := core.Resolve(c.Slices, verdicts)
	if refusal.Reason == core.None {
		return text, nil
	}
	problem := map[core.Reason]string{
		core.NoSuchSlice:   fmt.Sprintf("does not exist: the card has %d, counted from 0", len(c.Slices)),
		core.NamedTwice:    "is named twice",
		core.VerdictOnSame: "is unchanged, and takes no verdict",
		core.AmendedDelete: "is a delete, which cannot be amended",
	}[refusal.Reason]
	return "", invalid(actionDecide, fmt.Sprintf("card %s: slice %d %s", c.ID, verdicts[refusal.Index].Slice, problem),
		"accept a delete, accept or amend an insert, and name each slice at most once")
}

// IsProse reports whether the cards of a document are split into sentences, by
// Unicode's rules, rather than into lines. It goes by the name alone.
func IsProse(doc string) bool {
	name := strings.ToLower(path.Base(doc))
	switch path.Ext(name) {
	case ".md", ".markdown", ".mdx", ".text", ".rst", ".adoc", ".asciidoc", ".org", ".tex":
		return true
	case ".txt":
		return name != "cmakelists.txt" && !strings.HasPrefix(name, "requirements")
	}
	return slices.Contains([]string{"readme", "license", "licence", "copying", "notice", "changelog", "notes"}, name)
}

// An offer is the data of a proposal_offered record.
type offer struct {
	After    string  `json:"after"`
	Baseline Version `json:"baseline"`
	Before   string  `json:"before"`
	Doc      string  `json:"doc"`
	End      int     `json:"end"`
	Start    int     `json:"start"`
}

func (o *offer) id(run ledger.RunID) ID {
	text := append([]byte("sprawling proposal v1\x00"), run[:]...)
	for _, field := range []string{o.Doc, o.Before, o.After} {
		text = append(binary.BigEndian.AppendUint64(text, uint64(len(field))), field...)
	}
	text = append(text, o.Baseline[:]...)
	text = binary.BigEndian.AppendUint64(text, uint64(o.Start))
	text = binary.BigEndian.AppendUint64(text, uint64(o.End))
	return blake3.Sum256(text)
}

// An openCard is an offer, and where and when it was made.
type openCard struct {
	Offer  offer
	Run    ledger.RunID
	Seq    uint64
	Millis uint64
}

func (c *openCard) card(id ID) Card {
	o := &c.Offer
	return Card{ID: id, Run: c.Run, Baseline: o.Baseline, Span: Span{o.Start, o.End}, Offered: c.Seq,
		Slices: align.Slices(o.Before, o.After, IsProse(o.Doc))}
}
