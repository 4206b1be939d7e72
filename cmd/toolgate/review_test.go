package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/checkrelay/checkrelay/internal/visible"
)

func TestReviewInBrowser(t *testing.T) {
	browser := startChromium(t)
	for _, scenario := range []struct {
		name string
		play func(*reviewScene)
	}{
		{"by mouse", (*reviewScene).decideByMouse},
		{"by keyboard", (*reviewScene).decideByKeyboard},
		{"stale and overlapping cards", (*reviewScene).meetStaleAndOverlappingCards},
		{"approvals", (*reviewScene).answerApprovals},
		{"typing is kept", (*reviewScene).keepTyping},
		{"a lost answer", (*reviewScene).saveAgainAfterALostAnswer},
		{"a denied document", (*reviewScene).rejectWhatTheGateDenies},
		{"text stays text", (*reviewScene).showTextAsText},
		{"the ledger", (*reviewScene).pageThroughTheLedger},
	} {
		t.Run(scenario.name, func(t *testing.T) { scenario.play(newReviewScene(t, browser)) })
	}
}

func (s *reviewScene) decideByMouse() {
	s.write("notes.md", "One. Two. Three.\n\n第一句。第二句。\n\nПервое. Второе.\n")
	english := s.offer("notes.md", "One. Two. Three.", "One. Deux. Trois.") // same, delete, delete, insert, insert
	chinese := s.offer("notes.md", "第二句。", "第三句。")
	russian := s.offer("notes.md", "Второе.", "Третье.")
	s.see(russian.part("ins"), "Третье.")

	s.click(russian.part("[data-card=reject]"), 1)
	s.click(".save", 1)
	s.see(".outcome", "Rejected 1 card")
	s.wantRecords("document_written")

	s.click(english.button(1, "accept"), 2)
	s.click(english.button(2, "reject"), 1)
	s.click(english.button(3, "amend"), 1)
	s.press(kb.Backspace + " fois.")
	s.see(".plan", "1 other card will go stale")
	s.click(chinese.part("[data-card=accept]"), 1)
	const want = "One. Three.Deux fois. \n\n第一句。第三句。\n\nПервое. Второе.\n"
	s.see(".passage", want)
	s.wantRecords("document_written")

	s.click(".save", 2)
	s.see(".outcome", "Saved, and closed 2 cards")
	s.seeNo(".card, nav .count")
	s.wantFile("notes.md", want)
	s.wantRecords("decision_started", string(russian), string(chinese))
	s.wantRecords("document_written", fmt.Sprintf(`"bytes":%d`, len(want)))
	s.wantRecords("proposal_decided", `"verdicts":[]`,
		`"verdicts":[{"slice":1,"verdict":"accept"},{"slice":3,"verdict":{"amend":{"text":"Deux fois."}}}]`,
		`"verdicts":[{"slice":0,"verdict":"accept"},{"slice":1,"verdict":"accept"}]`)
}

func (s *reviewScene) decideByKeyboard() {
	s.write("a.go", "x := 1\r\ny := 2\r\nz := 3\r\n")
	s.write("b.md", "Old.")
	s.call("read", map[string]any{"path": "a.go"}, "x := 1")
	first := s.offer("a.go", "x := 1\n", "x := 10\n")
	second := s.offer("a.go", "z := 3\n", "z := 30\n")
	other := s.offer("b.md", "Old.", "New.")
	s.see(second.part("ins"), "z := 30")
	s.see("nav", "b.md")

	s.press("jc")
	s.see(first.part(".activity"), "Called read a.go")
	s.press("ae")
	s.press(kb.Enter, kb.ModifierShift)
	s.press("// jar" + kb.Enter + "jr") // letters in the editor are not commands
	s.see(second.part(".badge"), "1 of 2 decided")
	s.press("A")
	s.press(kb.Enter, kb.ModifierCtrl)
	s.see(".outcome", "Saved")
	s.wantFile("a.go", "x := 10\r\n// jar\r\ny := 2\r\nz := 30\r\n")

	s.until(`() => !document.querySelector("nav").textContent.includes("a.go")`)
	s.press("n")
	s.see(other.part("ins"), "New.")
	s.press("j")
	evaluate[bool](s, `() => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "К", code: "KeyR", shiftKey: true, bubbles: true }))`)
	s.see(other.part(".badge"), "To reject") // from a Russian layout
	s.press(kb.Enter, kb.ModifierCtrl)
	s.see(".outcome", "Rejected 1 card")
	s.wantFile("b.md", "Old.")
	s.press("?")
	s.see("dialog", "Keyboard")
}

func (s *reviewScene) meetStaleAndOverlappingCards() {
	s.write("notes.md", "One. Two.")
	first, second := s.offer("notes.md", "Two.", "Deux."), s.offer("notes.md", "Two.", "Zwei.")
	s.click(second.part("[data-card=accept]"), 1)
	s.click(first.part("[data-card=accept]"), 1)
	s.see(".preview", "Two cards change the same text")
	s.click(".save", 1)
	s.see(".outcome", "overlaps")

	s.write("notes.md", "Uno. Two.") // of the same size, and with no line in the ledger
	s.see(first.part(".badge"), "Stale")
	s.see(first.part("[data-card=accept]:disabled"), "")
	s.see(".save[aria-disabled=true]", "")
	s.click(first.part("[data-card=reject]"), 1)
	s.click(".save", 1)
	s.see(".outcome", "Rejected 1 card")
	s.see(second.part(".badge"), "Stale")
	s.wantFile("notes.md", "Uno. Two.")
	s.wantRecords("proposal_decided", string(first))
	s.wantRecords("document_written")
}

func (s *reviewScene) answerApprovals() {
	s.write("a.txt", "one\n")
	s.write("b.txt", "two\n")
	allowed := map[string]any{"path": "a.txt", "old": "one", "new": "un"}
	denied := map[string]any{"path": "b.txt", "old": "two", "new": "deux"}
	s.call("edit", allowed, "E_APPROVAL_PENDING")
	s.see(".approval .insert", "un")
	s.call("edit", denied, "E_APPROVAL_PENDING")
	s.see(".approval .insert", "deux")

	s.click(".approval:first-child [data-answer=allow]", 2)
	s.see(".approval:first-child", "Allowed")
	s.wantRecords("call_approval_decided", `"allowed":true`)
	s.click("h1", 1)
	s.press("jj" + kb.Tab + kb.Enter)
	s.see(".approval:last-child", "Denied")

	s.call("edit", allowed, `"diff"`)
	s.call("edit", denied, "E_APPROVAL_DENIED")
	s.wantFile("a.txt", "un\n")
	s.wantFile("b.txt", "two\n")
	s.wantRecords("call_approval_decided", `"allowed":true`, `"allowed":false`)
}

func (s *reviewScene) keepTyping() {
	const typed = `(text) => document.querySelector(".editor:not([hidden]) textarea")?.value === text`
	s.write("notes.md", "One. Two.")
	card := s.offer("notes.md", "Two.", "Deux.")
	s.click(card.button(1, "amend"), 1)
	s.press(" Before")
	s.see(s.offer("notes.md", "One.", "Un.").part("ins"), "Un.")
	s.press(" and after")
	s.until(typed, "Deux. Before and after")

	s.do(chromedp.Reload())
	s.click(card.button(1, "amend"), 1)
	s.write("notes.md", "Changed.")
	s.see(card.part(".badge"), "Stale")
	s.press(", stale")
	s.call("proposal", map[string]any{"action": "withdraw", "proposal": card}, string(card))
	s.see(card.part(".notice"), "withdrawn")
	s.press(", closed")
	s.until(typed, "Deux. Before and after, stale, closed")
	s.click(card.part(".notice button"), 1)
	s.seeNo(card.part(""))

	s.stopServer()
	s.see("#trouble", "does not answer")
}

func (s *reviewScene) saveAgainAfterALostAnswer() {
	s.write("notes.md", "One.")
	s.click(s.offer("notes.md", "One.", "One. Two.").part("[data-card=accept]"), 1)
	// The first save arrives, but the page hears nothing more until it tries again.
	evaluate[bool](s, `() => {
		const send = window.fetch;
		let saves = 0;
		window.fetch = async (url, options) => {
			if (url.endsWith("decide")) saves++;
			const response = await send(url, options);
			if (saves === 1) throw new TypeError("lost");
			return response;
		};
		return true;
	}`)
	s.press(kb.Enter, kb.ModifierCtrl)
	s.see(".outcome", "does not answer")
	s.press(kb.Enter, kb.ModifierCtrl)
	s.see(".outcome", "Saved")
	s.wantFile("notes.md", "One. Two.")
	s.wantRecords("document_written", `"bytes":9`)
}

func (s *reviewScene) rejectWhatTheGateDenies() {
	s.write("lab/notes.md", "Secret.")
	card := s.offer("lab/notes.md", "Secret.", "Public.")
	s.see(card.part("del"), "Secret.")
	s.write("lab/.toolgate/rules.toml", "confidential = true\n")
	s.see(".notice", "The gate now denies this file")
	s.seeNo(".card")
	s.click(".save", 1)
	s.see(".outcome", "Rejected 1 card")
	s.wantRecords("proposal_decided", string(card))
}

func (s *reviewScene) showTextAsText() {
	const markup = `<img src=x><b>bold</b>&amp;`
	doc := "&lt;b&gt; #1 100%.md" // the most that every system allows in a name
	seeAsText := func(selector, text string) {
		s.Helper()
		s.see(selector, text)
		s.seeNo("main img, main b, nav b")
		if shown := evaluate[string](s, `() => document.body.textContent`); visible.Text(shown) != shown {
			s.Errorf("a hidden character is on the page: %q", shown)
		}
	}
	s.write(doc, markup+"\u200b\nOld.\n")
	card := s.offer(doc, "Old.", markup+"\u202egnp.exe\x1b")
	seeAsText("h1", doc)
	seeAsText(card.part(".around"), markup+"U+200B")
	seeAsText(card.part("ins"), markup+"U+202Egnp.exeU+001B")
	s.click(card.part("[data-card=accept]"), 1)
	seeAsText(".passage mark", markup+"U+202E")

	s.call("edit", map[string]any{"path": doc, "old": "Old.", "new": markup + "\u2066"}, "E_APPROVAL_PENDING")
	s.call("read", map[string]any{"path": markup + "\u202e"}, "E_")
	s.see(`nav [href="#approvals"] .count`, "1")
	s.click(`nav [href="#approvals"]`, 1)
	seeAsText(".approval .insert", markup+"U+2066")
	s.click(`nav [href="#ledger"]`, 1)
	seeAsText(".what", "Called read "+markup+"U+202E")

	spelled := evaluate[[]rune](s, `async () => {
		const { hasHidden } = await import("./text.js");
		return Array.from({ length: 0x110000 }, (_, i) => i).filter((i) => hasHidden(String.fromCodePoint(i)));
	}`)
	for r := range unicode.MaxRune + 1 {
		if _, found := slices.BinarySearch(spelled, r); !found && visible.Hidden(r) && !strings.ContainsRune("\n\t", r) {
			s.Errorf("the command line spells out %U, and the page does not", r)
		}
	}
}

func (s *reviewScene) pageThroughTheLedger() {
	const allInOrder = `(n) => [...document.querySelectorAll("[data-seq]")].map((e) => e.dataset.seq).join() === Array.from({ length: n }, (_, i) => n - 1 - i).join()`
	s.write("a.txt", "one\n")
	read := func() { s.call("read", map[string]any{"path": "a.txt"}, "one") }
	for range 60 {
		read()
	}
	s.click(`nav [href="#ledger"]`, 1)
	s.see(".title", "120 lines")
	s.click(".earlier", 1)
	s.until(allInOrder, 120)
	read()
	s.until(allInOrder, 122)
}
