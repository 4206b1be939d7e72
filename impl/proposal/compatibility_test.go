package proposal

import (
	"os"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

// testdata/first-release is a ledger in which the first release decided one card,
// withdrew a second and left a third open. Its records name cards by a hash that
// is worked out afresh, so a change to that would open the closed ones again.
// Never regenerate it: every later version must read the same cards from it.
func TestCardsOfTheFirstRelease(t *testing.T) {
	id := func(text string) (id ID) {
		check(id.UnmarshalText([]byte(text)))
		return id
	}
	var (
		decided   = id("67e16ac7d6d15a3d049f7c2c3c3d601404d1262f69f71549a1d922e81c90a7c4")
		withdrawn = id("7436d522cb7caa2937749eeb0cd612b3d3910f101cd5b99e0867ef8198b707d9")
		open      = id("20c77fa4bb9ae5b789785b73a011b47d9dc30485067b453aaff83f3793fc69c2")
	)
	const saved = "Eins. Two. Three.\n"
	root := testtree.Make(t)
	check(os.CopyFS(root+"/.toolgate/ledger", os.DirFS("testdata/first-release")))
	s := openSite(root)
	defer s.close()
	s.write("notes.md", saved)

	cards := must(s.Document(ctx, "notes.md")).Open
	if len(cards) != 1 || cards[0].ID != open {
		t.Fatalf("the open cards are %+v", cards)
	}
	resent := must(s.send("notes.md", 1, Decision{decided, []Verdict{{Slice: 0}, {Slice: 1, Amend: true, Text: "Eins."}}}))
	if *resent.Version != VersionOf([]byte(saved)) {
		t.Errorf("the old request's outcome is now %+v", resent)
	}
	_, err := s.send("notes.md", 2, Decision{Proposal: withdrawn})
	wantFault(t, err, fault.InvalidArgs, "already withdrawn")

	must(s.send("notes.md", 3, Decision{open, cards[0].AcceptAll()}))
	if got := s.read("notes.md"); got != "Eins. Two. Drei, 三.\n" {
		t.Errorf("the open card gave %q", got)
	}
}
