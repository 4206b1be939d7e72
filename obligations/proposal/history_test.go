package proposal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/internal/testenv"
	model "github.com/checkrelay/checkrelay/model/proposal"
)

// A history drives a real store and the model side by side.
type history struct {
	*site
	world    *model.World
	cards    []knownCard // every card that was ever open
	requests []sentRequest
	seen     map[string]int // how often each kind of ending came up, over all histories
}

type knownCard struct {
	real  proposal.Card
	model model.Card
}

type sentRequest struct {
	real  proposal.Request
	model []model.Decision
}

var (
	historyDocs = rapid.SampledFrom([]string{"a.md", "a.md", "a.md", "b.go"})
	historyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"One. ", "Two.\n", "Three! "}), 0, 3), func(s []string) string { return strings.Join(s, "") })
)

func TestHistoriesAgreeWithTheModel(t *testing.T) {
	seen := make(map[string]int)
	testenv.Property(t, 100, func(rt *rapid.T) {
		docs := map[string]string{"a.md": "One. Two.\nThree! One. ", "b.go": "Two.\nTwo.\n"}
		h := &history{site: &site{root: t.TempDir()}, world: model.NewWorld(docs), seen: seen}
		h.open()
		defer h.close()
		for name, text := range docs {
			h.write(name, text)
		}
		rt.Repeat(map[string]func(*rapid.T){
			"":            h.agree,
			"offer":       h.offerAny,
			"offer more":  h.offerAny,
			"offer again": h.offerAgain,
			"withdraw":    h.withdrawAny,
			"decide":      func(t *rapid.T) { h.sendBoth(t, h.anyRequest(t)) },
			"resend":      func(t *rapid.T) { h.sendBoth(t, pick(t, h.requests)) },
			"crash":       h.crashAndResend,
			"reopen":      func(*rapid.T) { h.close(); h.open() },
			"outside edit": func(t *rapid.T) {
				doc := historyDocs.Draw(t, "doc")
				docs[doc] = historyText.Draw(t, "text")
				h.write(doc, docs[doc])
			},
		})
	})
	t.Log(seen)
	for _, ending := range []string{"save", "crash", "decide " + string(model.Conflict), "decide " + string(model.Invalid), "withdraw ", "offer " + string(model.Invalid)} {
		if seen[ending] == 0 && !t.Failed() {
			t.Errorf("no history had %q; there were %v", ending, slices.Sorted(maps.Keys(seen)))
		}
	}
}

func pick[T any](t *rapid.T, from []T) T {
	if len(from) == 0 {
		t.Skip("nothing to pick from")
	}
	return from[len(from)-1-rapid.IntRange(0, len(from)-1).Draw(t, "age")]
}

// expect runs a command, which must end as in the model, and write nothing if refused.
func (h *history) expect(t *rapid.T, name string, want model.Answer, command func() error) {
	before := fmt.Sprint(must(h.log.Head()))
	err := command()
	if (want == model.Done && err != nil) || (want != model.Done && !errors.Is(err, fault.Code(want))) {
		t.Fatalf("%s: got %v, want %q", name, err, want)
	}
	if err != nil && fmt.Sprint(must(h.log.Head())) != before {
		t.Fatalf("%s was refused, yet wrote to the ledger", name)
	}
	h.seen[name+" "+string(want)]++
}

func (h *history) offerAny(t *rapid.T) {
	card := model.Card{Run: rapid.IntRange(0, 1).Draw(t, "run"), Doc: historyDocs.Draw(t, "doc"), After: historyText.Draw(t, "after")}
	card.Baseline = h.world.Docs[card.Doc]
	card.Start = rapid.IntRange(0, len(card.Baseline)).Draw(t, "start")
	card.End = rapid.IntRange(card.Start, len(card.Baseline)).Draw(t, "end")
	h.offerBoth(t, card)
}

func (h *history) offerAgain(t *rapid.T) {
	card := pick(t, h.cards).model
	if card.Baseline != h.world.Docs[card.Doc] {
		t.Skip("the document has moved on")
	}
	h.offerBoth(t, card)
}

func (h *history) offerBoth(t *rapid.T, card model.Card) {
	h.expect(t, "offer", h.world.Offer(card), func() error {
		id, err := h.Offer(ctx, proposal.Draft{Run: runs[card.Run], Doc: card.Doc, Baseline: proposal.VersionOf([]byte(card.Baseline)), Span: proposal.Span{Start: card.Start, End: card.End}, After: card.After})
		if err == nil {
			open := must(h.Document(ctx, card.Doc)).Open
			h.cards = append(h.cards, knownCard{open[slices.IndexFunc(open, func(c proposal.Card) bool { return c.ID == id })], card})
		}
		return err
	})
}

func (h *history) withdrawAny(t *rapid.T) {
	card, run := pick(t, h.cards), rapid.IntRange(0, 1).Draw(t, "run")
	h.expect(t, "withdraw", h.world.Withdraw(run, card.model), func() error { return h.Withdraw(ctx, runs[run], "agent", card.real.ID) })
}

// anyRequest leans towards requests that can succeed.
func (h *history) anyRequest(t *rapid.T) sentRequest {
	careless := rapid.IntRange(0, 3).Draw(t, "care") == 3
	doc := pick(t, h.cards).model.Doc
	request := sentRequest{real: proposal.Request{Doc: doc, Idem: idemOf(len(h.requests))}}
	if careless {
		request.real.Idem = idemOf(rapid.IntRange(0, len(h.requests)).Draw(t, "idem"))
	}
	candidates := slices.DeleteFunc(slices.Clone(h.cards), func(c knownCard) bool {
		return !careless && (c.model.Doc != doc || !slices.Contains(h.world.Open, c.model))
	})
	for n := rapid.IntRange(1, 3).Draw(t, "cards"); n > 0 && (len(candidates) > 0 || len(request.model) == 0); n-- {
		card := pick(t, candidates)
		candidates = slices.DeleteFunc(candidates, func(c knownCard) bool { return !careless && c.model == card.model })
		decision, modelDecision := proposal.Decision{Proposal: card.real.ID}, model.Decision{Card: card.model}
		for i, s := range card.real.Slices {
			modelDecision.Slices = append(modelDecision.Slices, model.Slice{InBefore: s.Kind != proposal.Insert, InAfter: s.Kind != proposal.Delete, Lead: s.Lead, Text: s.Text, Trail: s.Trail})
			if (s.Kind == proposal.Same && !careless) || rapid.Bool().Draw(t, "leave") {
				continue
			}
			verdict := proposal.Verdict{Slice: i}
			if (s.Kind == proposal.Insert || careless) && rapid.Bool().Draw(t, "amend") {
				verdict.Amend, verdict.Text = true, historyText.Draw(t, "amendment")
			}
			decision.Verdicts, modelDecision.Verdicts = append(decision.Verdicts, verdict), append(modelDecision.Verdicts, model.Verdict(verdict))
		}
		request.real.Decisions, request.model = append(request.real.Decisions, decision), append(request.model, modelDecision)
	}
	h.requests = append(h.requests, request)
	return request
}

func (h *history) sendBoth(t *rapid.T, request sentRequest) {
	doc := request.real.Doc
	before := h.world.Docs[doc]
	h.expect(t, "decide", h.world.Decide(doc, request.real.Idem, request.model), func() error {
		_, err := h.Decide(ctx, request.real, "person")
		return err
	})
	if h.world.Docs[doc] != before {
		h.seen["save"]++
	}
}

// crashAndResend is one decision to the model. The store makes it, and the disk is
// then put back to any point on the way: so many of its lines, perhaps half of the
// next, and the document as it could have been by then.
func (h *history) crashAndResend(t *rapid.T) {
	request := h.anyRequest(t)
	doc := request.real.Doc
	oldDoc, oldLedger := h.read(doc), h.read(firstSegment)
	_, _ = h.Decide(ctx, request.real, "person") // the resend gives the answer
	h.close()
	if lines := slices.Collect(strings.Lines(h.read(firstSegment)[len(oldLedger):])); len(lines) > 0 {
		kept := rapid.IntRange(0, len(lines)-1).Draw(t, "lines kept")
		torn := lines[kept][:rapid.IntRange(0, 1).Draw(t, "torn")*len(lines[kept])/2]
		h.write(firstSegment, oldLedger+strings.Join(lines[:kept], "")+torn)
		if kept == 0 || (kept == 1 && torn == "" && !rapid.Bool().Draw(t, "saved")) {
			h.write(doc, oldDoc)
		}
		h.seen["crash"]++
	}
	h.open()
	h.sendBoth(t, request)
}

func (h *history) agree(t *rapid.T) {
	var open []model.Card
	for _, summary := range slices.Backward(must(h.List())) {
		open = append(open, h.cards[slices.IndexFunc(h.cards, func(c knownCard) bool { return c.real.ID == summary.ID })].model)
	}
	if !slices.Equal(open, h.world.Open) {
		t.Fatalf("open are %+v, want %+v", open, h.world.Open)
	}
	for name, text := range h.world.Docs {
		doc := must(h.Document(ctx, name))
		want := slices.DeleteFunc(slices.Clone(open), func(c model.Card) bool { return c.Doc != name })
		sameCard := func(got proposal.Card, want model.Card) bool {
			return got.Span == proposal.Span{Start: want.Start, End: want.End} && doc.Stale(got) == (want.Baseline != text)
		}
		if h.read(name) != text || !slices.EqualFunc(doc.Open, want, sameCard) {
			t.Fatalf("%s is %q with %+v, want %q with %+v", name, h.read(name), doc.Open, text, want)
		}
	}
}
