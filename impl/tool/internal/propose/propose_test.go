package propose_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type site struct {
	*toolbox.Box
	t   *testing.T
	run *tool.Pipeline
}

func newSite(t *testing.T, options toolbox.Options, entries ...string) site {
	box := must(toolbox.Open(testtree.Make(t, entries...), options))
	t.Cleanup(func() { box.Close() })
	return site{box, t, must(box.Start())}
}

func (s site) call(args string) (proposal.ID, error) {
	var answer struct{ Proposal proposal.ID }
	text, err := s.run.Call(s.t.Context(), tool.Request{Tool: "proposal", Args: []byte(args)})
	if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	return answer.Proposal, err
}

func (s site) text() string {
	return string(must(os.ReadFile(filepath.Join(s.Workspace.Root(), "a.md"))))
}

func (s site) acceptFirst(doc string) proposal.Request {
	card := must(s.Proposals.Document(s.t.Context(), doc)).Open[0]
	return proposal.Request{Doc: doc, Idem: proposal.NewIdem(), Decisions: []proposal.Decision{{Proposal: card.ID, Verdicts: card.AcceptAll()}}}
}

func TestOfferNeedsNoApprovalAndKeepsEveryOtherByte(t *testing.T) {
	for _, test := range []struct{ before, args, after string }{
		{"\uFEFFOne.\r\nTwo.\r\nEnd.", `"old":"One.\nTwo.","new":"One.\nDeux.\nTrois."`, "\uFEFFOne.\r\nDeux.\r\nTrois.\r\nEnd."},
		{"a\r\nb\nc\r\n", `"old":"c","new":"$1\n"`, "a\r\nb\n$1\n\r\n"},
		{"One. Two.", `"old":" Two.","new":""`, "One."},
		{"", `"new":"First."`, "First."},
	} {
		s := newSite(t, toolbox.Options{}, "a.md = "+test.before)
		if must(s.call(`{"action":"offer","path":"./a.md",` + test.args + `}`)); s.text() != test.before {
			t.Errorf("the offer changed the file to %q", s.text())
		}
		if must(s.Proposals.Decide(t.Context(), s.acceptFirst("a.md"), "test")); s.text() != test.after {
			t.Errorf("saved %q, want %q", s.text(), test.after)
		}
	}
}

func TestOnlyTheOfferingRunWithdraws(t *testing.T) {
	const offer = `{"action":"offer","path":"a.md","old":"One.","new":"Un."}`
	s := newSite(t, toolbox.Options{}, "a.md = One.")
	id := must(s.call(offer))
	if again := must(s.call(offer)); again != id || len(must(s.Proposals.List())) != 1 {
		t.Fatal("offering again made another card")
	}
	withdraw := `{"action":"withdraw","proposal":"` + id.String() + `"}`
	if _, err := (site{s.Box, t, must(s.Start())}).call(withdraw); !errors.Is(err, fault.InvalidArgs) {
		t.Errorf("another run withdrew it: %v", err)
	}
	if must(s.call(withdraw)) != id || len(must(s.Proposals.List())) != 0 {
		t.Error("the card is still open")
	}
	if _, err := s.call(offer); !errors.Is(err, fault.InvalidArgs) {
		t.Errorf("a withdrawn card was offered again: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	s := newSite(t, toolbox.Options{}, "src/a.md = One.\nOne.\n", "src/bin = a\x00", "src/d/", "b.md = One.", ".env = KEY=secret", "src/link => ../.env",
		`.toolgate/policy.toml = write = ["src"]`)
	offer := func(path, old string) string {
		return `{"action":"offer","new":"x","path":"` + path + `","old":"` + old + `"}`
	}
	for args, want := range map[string]string{
		`{"action":"accept"}`:                              `E_INVALID_ARGS: proposal: "accept" is not an action`,
		`{"action":"withdraw"}`:                            "is not a proposal's id",
		`{"action":"offer","path":"src/a.md","old":"One"}`: "takes path, old and new",
		offer("src/a.md", "One."):                          "2 times, first at lines 1 and 2",
		offer("src/a.md", "Two."):                          "0 times",
		offer("src/a.md", `One.\r\nOne.`):                  "only the line ends differ",
		offer("src/a.md", `One. \nOne.`):                   "line 1 differs only in white space",
		offer("src/a.txt", "One."):                         "nearby names",
		offer("src/a.md", ""):                              "old is empty",
		offer("src/bin", "a"):                              "binary",
		offer("src/d", "a"):                                "folder",
		offer("src/none", "a"):                             "E_PATH_NOT_FOUND",
		offer("b.md", "One."):                              "E_OUTSIDE_WRITE_DOMAIN",
	} {
		if _, err := s.call(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
	for _, path := range []string{".env", "src/link", ".toolgate/policy.toml"} {
		_, hit := s.call(offer(path, "e"))
		_, miss := s.call(offer(path, "#"))
		if !errors.Is(hit, fault.GateDenied) || hit.Error() != miss.Error() {
			t.Errorf("%s: text that is there gives %v, and text that is not gives %v", path, hit, miss)
		}
	}
	if open := must(s.Proposals.List()); len(open) > 0 {
		t.Errorf("refusals opened %v", open)
	}
}

func TestEditFinishesAStartedDecisionFirst(t *testing.T) {
	s := newSite(t, toolbox.Options{Trust: []tool.Risk{tool.Write}}, "a.md = One. Two.")
	must(s.call(`{"action":"offer","path":"a.md","old":"One.","new":"Un."}`))
	request := s.acceptFirst("a.md")
	version := func(text string) proposal.Version { return proposal.VersionOf([]byte(text)) }
	must(s.Ledger.Append(ledger.Entry{Who: "test", Kind: "decision_started", Data: map[string]any{
		"doc": "a.md", "request": request, "text_hashes": []ledger.Hash{version("Un.")},
		"save": map[string]any{"at": "a.md", "baseline": version("One. Two."), "version": version("Un. Two."), "bytes": 8, "idem": request.Idem},
	}}))
	must(s.run.Call(t.Context(), tool.Request{Tool: "edit", Args: []byte(`{"path":"a.md","old":"Two.","new":"Deux."}`)}))
	if must(s.Proposals.Decide(t.Context(), request, "test")); s.text() != "Un. Deux." {
		t.Errorf("got %q, want both changes", s.text())
	}
}
