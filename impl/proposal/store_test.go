package proposal

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

func TestIDVectorAndFormats(t *testing.T) {
	const id = "c4ff12bc8724ec0106d26e028b33a1064cdbb69e96d44cc4ad67410ef5e3d888"
	s := newSite(t, "lab/notes.md = One. Two.")
	draft := s.draft("./lab/notes.md", "Two.", "Deux.")
	check(draft.Run.UnmarshalText([]byte("01010101-0101-0101-0101-010101010101")))
	if got := must(s.Offer(ctx, draft)); got.String() != id {
		t.Fatalf("the id is %s", got)
	}
	names := strings.NewReplacer(id, "ID", idemOf(1), "IDEM", draft.Baseline.String(), "OLD", draft.Run.String(), "RUN",
		VersionOf([]byte("One. Zwei.")).String(), "NEW", VersionOf([]byte("Zwei.")).String(), "TEXT")
	want := func(value any, text string) {
		t.Helper()
		if got := names.Replace(string(must(json.Marshal(value)))); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
	want(must(s.Document(ctx, "lab/notes.md")), `{"doc":"lab/notes.md","version":"OLD","open":[{"id":"ID","run":"RUN","baseline":"OLD","span":{"start":5,"end":9},`+
		`"slices":[{"kind":"delete","text":"Two.","lead":"","trail":""},{"kind":"insert","text":"Deux.","lead":"","trail":""}],"offered":0}]}`)
	want(must(s.List()), fmt.Sprintf(`[{"doc":"lab/notes.md","id":"ID","at":%d}]`, must(s.log.Record(0)).Millis))
	want(must(s.Document(ctx, "missing.md")), `{"doc":"missing.md","version":null,"open":[]}`)

	const verdicts = `[{"slice":0,"verdict":"accept"},{"slice":1,"verdict":{"amend":{"text":"Zwei."}}}]`
	request := must(ParseRequest([]byte("\uFEFF{\r\n" + `"doc":"lab/notes.md","idem":"` + idemOf(1) + `","decisions":[{"proposal":"` + id + `","verdicts":` + verdicts + "}]}\r\n")))
	want(must(s.Decide(ctx, request, "person")), `{"doc":"lab/notes.md","idem":"IDEM","version":"NEW","decided":["ID"]}`)
	want(must(s.log.Record(0)).Data, `{"after":"Deux.","baseline":"OLD","before":"Two.","doc":"lab/notes.md","end":9,"start":5}`)
	want(must(s.log.Record(2)).Data, `{"at":"lab/notes.md","baseline":"OLD","bytes":10,"idem":"IDEM","version":"NEW"}`)
	want(must(s.log.Record(3)).Data, `{"idem":"IDEM","proposal":"ID","text_hash":"TEXT","verdicts":`+verdicts+`}`)
	want(must(s.log.Record(1)).Ignorable, "true")
	want(must(s.List()), "[]")
}

func TestParseRequestRefuses(t *testing.T) {
	with := func(verdict string) string { return `{"decisions":[{"verdicts":[` + verdict + `]}]}` }
	for text, subject := range map[string]string{
		``:                                         "EOF",
		`{} {}`:                                    "more text",
		"{\"doc\":\"\xff\"}":                       "not UTF-8",
		`{"decisions":[{"verdict":[]}]}`:           `unknown field "verdict"`,
		`{"decisions":[{"proposal":"abc"}]}`:       `request: "abc" is not a whole id`,
		with(`null`):                               `no "slice"`,
		with(`{"verdict":"accept"}`):               `no "slice"`,
		with(`{"slice":1.5,"verdict":"accept"}`):   "slice cannot be a JSON number 1.5",
		with(`{"slice":1}`):                        "neither",
		with(`{"slice":1,"verdict":"reject"}`):     "neither",
		with(`{"slice":1,"verdict":{"amend":{}}}`): "neither",
		strings.Repeat(" ", MaxRequestBytes+1):     "limit",
	} {
		_, err := ParseRequest([]byte(text))
		wantFault(t, err, fault.InvalidArgs, subject)
	}
}

func TestRefusalsWriteNothingAndKeepTheIdem(t *testing.T) {
	s := newSite(t, "a.md = Old.", "b.md = Other.")
	stale := s.offer("a.md", "Old.", "New.")
	s.write("a.md", "One. Two. Three.")
	first, overlapping, touching := s.offer("a.md", "One. Two. ", "One. Deux. "), s.offer("a.md", " Three.", "!"), s.offer("a.md", "Three.", "Trois.")
	elsewhere, gone, done := s.offer("b.md", "Other.", "Else."), s.offer("a.md", "One", "1"), s.offer("a.md", "Two", "2")
	check(s.Withdraw(ctx, runs[0], "agent", gone.Proposal))
	must(s.send("a.md", 9, rejection(done)))
	head, open := *must(s.log.Head()), must(s.List())
	on := func(verdicts ...Verdict) []Decision { return []Decision{{first.Proposal, verdicts}} }

	for subject, decisions := range map[string][]Decision{
		"no card":                nil,
		"is unknown":             {first, {Proposal: ID{1}}},
		"on another document":    {first, elsewhere},
		"already withdrawn":      {gone},
		"already decided":        {rejection(done)},
		" is named twice":        {first, rejection(first)},
		"overlaps":               {first, overlapping},
		"is stale":               {first, overlapping, stale},
		"slice 0 is unchanged":   on(Verdict{Slice: 0}),
		"slice 1 is a delete":    on(Verdict{Slice: 1, Amend: true}),
		"slice 2 is named twice": on(Verdict{Slice: 2}, Verdict{Slice: 2}),
		"slice 3 does not exist": on(Verdict{Slice: 3}),
		"slice -1 does not":      on(Verdict{Slice: -1}),
		"is not UTF-8":           on(Verdict{Slice: 2, Amend: true, Text: "\xff"}),
		"the limit is 65536":     on(Verdict{Slice: 2, Amend: true, Text: strings.Repeat("x", MaxTextBytes+1)}),
	} {
		code := fault.InvalidArgs
		if subject == "is stale" {
			code = fault.VersionConflict
		}
		_, err := s.send("a.md", 1, decisions...)
		wantFault(t, err, code, subject)
	}
	_, err := s.send("a.md", 9, first)
	wantFault(t, err, fault.InvalidArgs, "different request")
	_, err = s.Decide(ctx, Request{Doc: "a.md", Idem: "idem1-1", Decisions: []Decision{first}}, "person")
	wantFault(t, err, fault.InvalidArgs, "not an idem")
	wantFault(t, s.Withdraw(ctx, runs[1], "other", first.Proposal), fault.InvalidArgs, "another run")
	if *must(s.log.Head()) != head || !slices.Equal(must(s.List()), open) || s.read("a.md") != "One. Two. Three." {
		t.Fatal("a refusal changed something")
	}

	if must(s.send("a.md", 1, touching, rejection(stale), rejection(overlapping), first)); s.read("a.md") != "One. Deux. Trois." {
		t.Errorf("saved %q", s.read("a.md"))
	}
}

func TestOfferRefuses(t *testing.T) {
	s := newSite(t, "a.md = é \xff "+strings.Repeat("x", MaxTextBytes+1))
	for subject, edit := range map[string]func(*Draft){
		"is not a span":            func(d *Draft) { d.Span = Span{3, 2} },
		"old text is not UTF-8":    func(d *Draft) { d.Span.End = 1 },
		"old text has 65537 bytes": func(d *Draft) { d.Span = Span{5, 6 + MaxTextBytes} },
		"new text has 65537 bytes": func(d *Draft) { d.After = strings.Repeat("y", MaxTextBytes+1) },
		"inside a character":       func(d *Draft) { d.Span = Span{1, 1} },
		"the same":                 func(d *Draft) { d.After = "é" },
	} {
		draft := s.draft("a.md", "é", "e")
		edit(&draft)
		_, err := s.Offer(ctx, draft)
		wantFault(t, err, fault.InvalidArgs, subject)
	}
	if must(s.send("a.md", 1, s.offer("a.md", "é", "e"))); !strings.HasPrefix(s.read("a.md"), "e \xff x") {
		t.Errorf("saved %.10q", s.read("a.md"))
	}
}

func TestProtectedDocumentsTakeNoOffers(t *testing.T) {
	s := newSite(t, ".env = S.", ".git/config = S.", "vault/.toolgate/rules.toml = confidential = true", "vault/a.md = S.", "link.md => vault/a.md", "open.md = S.")
	for _, doc := range []string{".env", ".git/config", "vault/a.md", "link.md"} {
		_, err := s.Offer(ctx, s.draft(doc, "S.", "T."))
		wantFault(t, err, fault.GateDenied, "")
		_, err = s.Document(ctx, doc)
		wantFault(t, err, fault.GateDenied, "")
	}
	allowed := s.offer("open.md", "S.", "T.") // the control
	s.writable = func(gate.Address) error { return fault.New(fault.OutsideWriteDomain, "write", "no", "") }
	_, err := s.Offer(ctx, s.draft("open.md", "S.", "U."))
	wantFault(t, err, fault.OutsideWriteDomain, "")
	_, err = s.send("open.md", 1, allowed)
	if wantFault(t, err, fault.OutsideWriteDomain, ""); s.kinds(0) != "proposal_offered" {
		t.Errorf("the ledger holds %s", s.kinds(0))
	}
}

func TestSavingGoesThroughTheGateAgain(t *testing.T) {
	swapFor := func(target string) func(*site) {
		return func(s *site) {
			check(os.Remove(s.path("lab/a.md")))
			check(os.Symlink(target, s.path("lab/a.md")))
		}
	}
	for name, test := range map[string]struct {
		change func(*site)
		code   fault.Code
		shown  bool
	}{
		"area closed":     {func(s *site) { s.write("lab/.toolgate/rules.toml", "confidential = true") }, fault.GateDenied, false},
		"link to hidden":  {swapFor("../.env"), fault.GateDenied, false},
		"link to another": {swapFor("../twin.md"), fault.GateDenied, true},
		"deleted":         {func(s *site) { check(os.Remove(s.path("lab/a.md"))) }, fault.VersionConflict, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "lab/a.md = S.", ".env = S.", "twin.md = S.", "probe => twin.md")
			card := s.offer("lab/a.md", "S.", "T.")
			test.change(s)
			_, err := s.send("lab/a.md", 1, card)
			if wantFault(t, err, test.code, ""); s.read(".env")+s.read("twin.md") != "S.S." || s.kinds(1) != "" {
				t.Fatal("something was written")
			}
			if doc, err := s.Document(ctx, "lab/a.md"); (err == nil) != test.shown || (len(doc.Open) == 1) != test.shown || doc.Version != nil {
				t.Errorf("the query gave %+v, %v", doc, err)
			}
			must(s.send("lab/a.md", 1, rejection(card)))
		})
	}
}

func TestRecordsOfOtherWritersAreNotTrusted(t *testing.T) {
	s := newSite(t, "a.md = Pay 10.", ".git/config = Pay 10.")
	version := VersionOf([]byte("Pay 10."))
	plant := func(o offer) Decision {
		must(s.log.Append(ledger.Entry{Run: runs[0], Kind: kindOffered, Data: o}))
		return Decision{o.id(runs[0]), []Verdict{{Slice: 0}}}
	}
	_, err := s.send("a.md", 1, plant(offer{Doc: "a.md", Baseline: version, End: 7, Before: "A typo."}))
	wantFault(t, err, fault.InvalidArgs, "does not hold the text")
	_, err = s.send("a.md", 1, plant(offer{Doc: "a.md", Baseline: version, Start: 7, End: 9, Before: "A."}))
	wantFault(t, err, fault.InvalidArgs, "does not hold the text")
	_, err = s.send(".git/config", 1, plant(offer{Doc: ".git/config", Baseline: version, End: 7, Before: "Pay 10."}))
	wantFault(t, err, fault.GateDenied, "")

	plant(offer{Doc: "../outside", Before: "x", End: 1})
	for _, kind := range []string{kindOffered, kindWithdrawn, kindDecided, kindWritten, kindStarted, kindAbandoned} {
		must(s.log.Append(ledger.Entry{Kind: kind}, ledger.Entry{Kind: kind, Data: map[string]int{"doc": 1, "proposal": 2}}))
	}
	if open := must(s.List()); len(open) != 3 {
		t.Errorf("got %v, want only the three that are well formed", open)
	}
}

func TestStateSurvivesASnapshot(t *testing.T) {
	s, decisions := startedOnly(t)
	s.write("b.md", "B. C.")
	closed, open := s.offer("b.md", "B.", strings.Repeat("b", MaxTextBytes)), s.offer("b.md", "C.", strings.Repeat("c", MaxTextBytes))
	must(s.send("b.md", 2, rejection(closed)))
	s.reopen()
	must(os.Stat(s.path(".toolgate/ledger/snapshot-view-proposals-open-v1.jsonl")))
	must(os.Stat(s.path(".toolgate/ledger/snapshot-view-proposals-closed-v1.jsonl")))

	must(s.send("a.md", 1, decisions...))
	must(s.send("b.md", 2, rejection(closed)))
	_, err := s.Offer(ctx, s.draft("b.md", "B.", strings.Repeat("b", MaxTextBytes)))
	wantFault(t, err, fault.InvalidArgs, "already decided")
	if must(s.send("b.md", 3, open)); s.read("a.md") != crashAfter || len(s.read("b.md")) != 3+MaxTextBytes {
		t.Errorf("saved %q and %d bytes", s.read("a.md"), len(s.read("b.md")))
	}
}

func TestRacingDecisions(t *testing.T) {
	race := func(s *site, send func(other *site, i int) (Outcome, error)) (succeeded int32) {
		var racers sync.WaitGroup
		var count atomic.Int32
		for i := range 4 {
			racers.Go(func() {
				other := openSite(s.root)
				defer other.close()
				if _, err := send(other, i); err == nil {
					count.Add(1)
				}
			})
		}
		racers.Wait()
		return count.Load()
	}
	t.Run("one request", func(t *testing.T) {
		s, decisions := crashSite(t)
		if n := race(s, func(s *site, _ int) (Outcome, error) { return s.send("a.md", 1, decisions...) }); n != 4 || s.kinds(3) != crashKinds {
			t.Errorf("%d succeeded, after %s", n, s.kinds(3))
		}
	})
	t.Run("one card", func(t *testing.T) {
		s, decisions := crashSite(t)
		if n := race(s, func(s *site, i int) (Outcome, error) { return s.send("a.md", i, decisions...) }); n != 1 || s.kinds(3) != crashKinds {
			t.Errorf("%d succeeded, after %s", n, s.kinds(3))
		}
	})
	t.Run("one idem", func(t *testing.T) {
		s := newSite(t, "0 = a", "1 = a", "2 = a", "3 = a")
		cards := []Decision{s.offer("0", "a", "b"), s.offer("1", "a", "b"), s.offer("2", "a", "b"), s.offer("3", "a", "b")}
		if n := race(s, func(s *site, i int) (Outcome, error) { return s.send(fmt.Sprint(i), 1, cards[i]) }); n != 1 || len(must(s.List())) != 3 {
			t.Errorf("%d succeeded, after %s", n, s.kinds(4))
		}
	})
}
