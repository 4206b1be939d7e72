package review

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

func TestPreviewIsWhatIsSaved(t *testing.T) {
	s := newSite(t)
	pieces := rapid.SampledFrom([]string{"One. ", "Два. ", "三。", "\n", "\r\n", "\n\n\n\n\n\n", strings.Repeat("語", 100)})
	docs := 0
	testenv.Property(t, 40, func(t *rapid.T) {
		docs++
		doc := fmt.Sprint(docs, ".md")
		old := rapid.SliceOfN(pieces, 1, 30).Draw(t, "old")
		s.write(doc, strings.Join(old, ""))
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(old)), 2, 6).Draw(t, "cuts")
		slices.Sort(cuts)
		var decisions []proposal.Decision
		var texts []string
		for pair := range slices.Chunk(cuts[:len(cuts)&^1], 2) {
			text := fmt.Sprint("New ", len(texts), ".", pieces.Draw(t, "text"))
			offset := func(cut int) int { return len(strings.Join(old[:cut], "")) }
			decisions, texts = append(decisions, s.offer(doc, offset(pair[0]), offset(pair[1]), text)), append(texts, text)
		}
		request := s.request(doc, rapid.Permutation(decisions).Draw(t, "order")...)

		shown := ask[[]passage](s, "api/preview", request)
		if s.read(doc) != strings.Join(old, "") {
			t.Fatal("the preview wrote")
		}
		ask[proposal.Outcome](s, "api/decide", request)
		lines := strings.SplitAfter(s.read(doc), "\n")
		var marked []string
		for _, p := range shown {
			text := strings.Join(p.Parts, "")
			if at := strings.Index(strings.Join(lines[p.Line-1:], ""), text); at < 0 || at >= len(lines[p.Line-1]) {
				t.Fatalf("%q does not start on line %d of %q", text, p.Line, lines)
			}
			for i := 1; i < len(p.Parts); i += 2 {
				marked = append(marked, p.Parts[i])
			}
		}
		if slices.Sort(marked); !slices.Equal(marked, texts) {
			t.Fatalf("marked %q, want %q", marked, texts)
		}
	})
}

func TestPreviewRefusesWhatASaveWould(t *testing.T) {
	s := newSite(t)
	s.write("a.md", "Old.")
	stale := s.offer("a.md", 0, 4, "Stale.")
	s.write("a.md", "\nOne. Two.")
	first, second := s.offer("a.md", 1, 5, "Un."), s.offer("a.md", 1, 10, "Deux.")
	noSuchSlice := proposal.Decision{Proposal: first.Proposal, Verdicts: []proposal.Verdict{{Slice: 9}}}
	for want, request := range map[string]string{
		"stale":                s.request("a.md", stale),
		"same text, at line 2": s.request("a.md", first, second),
		"named twice":          s.request("a.md", first, first),
		"not open":             s.request("a.md", proposal.Decision{}),
		"does not exist":       s.request("a.md", noSuchSlice),
		"unknown field":        `{"verdict": []}`,
		"over the limit":       strings.Repeat(" ", proposal.MaxRequestBytes+1),
	} {
		preview, save := s.send("api/preview", request), s.send("api/decide", request)
		if preview.Code == http.StatusOK || preview.Code != save.Code || !strings.Contains(preview.Body.String(), want) {
			t.Errorf("want %q: preview %d %s, save %d %s", want, preview.Code, preview.Body, save.Code, save.Body)
		}
	}
	if shown := ask[[]passage](s, "api/preview", s.request("a.md", proposal.Decision{Proposal: stale.Proposal})); len(shown) != 0 {
		t.Errorf("rejecting a stale card shows %v", shown)
	}
}

func TestNearChangesShareAPassage(t *testing.T) {
	content := []byte("A\nB\n3\n4\n5\n6\n7\n8\nC\n")
	want := []passage{{1, []string{"", "A", "\n", "B", "\n3\n4\n"}}, {7, []string{"7\n8\n", "C", "\n"}}}
	if diff := cmp.Diff(want, passages(content, []proposal.Span{{Start: 0, End: 1}, {Start: 2, End: 3}, {Start: 16, End: 17}})); diff != "" {
		t.Error(diff)
	}
}

func TestSurroundingsAreBoundedAndWhole(t *testing.T) {
	for padding := range 4 {
		side := strings.Repeat("語", 500)
		content := []byte(side + strings.Repeat("x", 2*padding) + side)
		at := len(side) + padding
		got := widen(content, proposal.Span{Start: at, End: at})
		if size := got.End - got.Start; !utf8.Valid(content[got.Start:got.End]) || size > 2*contextBytes || size < 2*(contextBytes-utf8.UTFMax) {
			t.Errorf("padding %d: %+v", padding, got)
		}
	}
}
