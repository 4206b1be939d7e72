package review

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/proposal"
)

type document struct {
	Prose bool   `json:"prose"`
	Gone  bool   `json:"gone"` // the file is missing or unreadable
	Cards []card `json:"cards"`
}

// A card has its place in the document, unless it is stale.
type card struct {
	proposal.Card
	Stale bool   `json:"stale"`
	Line  int    `json:"line,omitempty"`
	Above string `json:"above,omitempty"`
	Below string `json:"below,omitempty"`
}

func (a api) document(r *http.Request) (document, error) {
	doc, content, err := a.load(r.Context(), r.URL.Query().Get("doc"))
	if err != nil {
		return document{}, err
	}
	result := document{Prose: proposal.IsProse(doc.Doc), Gone: doc.Version == nil, Cards: []card{}}
	for _, open := range doc.Open {
		// A ledger from elsewhere may hold a span that its baseline never had.
		c := card{Card: open, Stale: doc.Stale(open) || open.Span.End > len(content)}
		if !c.Stale {
			around := widen(content, c.Span)
			c.Line = 1 + bytes.Count(content[:c.Span.Start], newline)
			c.Above, c.Below = string(content[around.Start:c.Span.Start]), string(content[c.Span.End:around.End])
		}
		result.Cards = append(result.Cards, c)
	}
	return result, nil
}

// load returns a document's cards, and the content that its Version is of.
func (a api) load(ctx context.Context, path string) (proposal.Document, []byte, error) {
	doc, err := a.box.Proposals.Document(ctx, path)
	if err != nil || doc.Version == nil || len(doc.Open) == 0 {
		return doc, nil, err
	}
	content, err := a.read(doc.Doc)
	doc.Version = new(proposal.VersionOf(content)) // it may have changed between the two reads
	return doc, content, err
}

func (a api) read(path string) ([]byte, error) {
	at, err := a.box.Workspace.Locate(path)
	if err != nil {
		return nil, err
	}
	file, info, err := a.box.Workspace.Open(at)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, info.Size()))
}

// The text shown on each side of a change is the rest of its line and
// contextLines more, but at most contextBytes.
const (
	contextLines = 2
	contextBytes = 240
)

var newline = []byte{'\n'}

// widen returns span with the text around it. It splits no character.
func widen(content []byte, span proposal.Span) proposal.Span {
	start, end := span.Start, span.End
	for lines := 0; start > max(0, span.Start-contextBytes); start-- {
		if content[start-1] == '\n' {
			if lines++; lines > contextLines {
				break
			}
		}
	}
	for lines := 0; end < min(len(content), span.End+contextBytes) && lines <= contextLines; end++ {
		if content[end] == '\n' {
			lines++
		}
	}
	for start < span.Start && !utf8.RuneStart(content[start]) {
		start++
	}
	for end > span.End && end < len(content) && (!utf8.RuneStart(content[end]) || content[end-1] == '\r') {
		end--
	}
	return proposal.Span{Start: start, End: end}
}
