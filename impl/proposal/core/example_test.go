package core_test

import (
	"fmt"

	"github.com/checkrelay/checkrelay/impl/proposal/core"
)

func ExampleResolve() {
	card := []core.Slice{
		{Kind: core.Same, Text: "One.", Trail: " "},
		{Kind: core.Delete, Text: "Two."},
		{Kind: core.Insert, Text: "Deux."},
	}
	text, _ := core.Resolve(card, []core.Verdict{{Slice: 1}, {Slice: 2}})
	fmt.Println(text)
	_, refusal := core.Resolve(card, []core.Verdict{{Slice: 0}})
	fmt.Println(refusal.Reason == core.VerdictOnSame)
	// Output:
	// One. Deux.
	// true
}
