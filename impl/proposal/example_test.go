package proposal_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal"
)

// A run offers two changes on one card. A person amends one and declines the other.
func Example() {
	ctx, text := context.Background(), []byte("One. Two. Three.")
	root := must(os.MkdirTemp("", "workspace"))
	defer os.RemoveAll(root)
	if err := os.WriteFile(filepath.Join(root, "notes.md"), text, 0o666); err != nil {
		log.Fatal(err)
	}
	workspace := must(gate.OpenWorkspace(root, gate.Options{}))
	defer workspace.Close()
	l := must(ledger.Open(filepath.Join(root, ".toolgate", "ledger")))
	defer l.Close()
	store := proposal.NewStore(workspace, l, nil)

	id := must(store.Offer(ctx, proposal.Draft{
		Run: ledger.NewRunID(), Who: "agent", Doc: "notes.md",
		Baseline: proposal.VersionOf(text), Span: proposal.Span{End: len(text)}, After: "Un. Two. Trois.",
	}))
	for i, slice := range must(store.Document(ctx, "notes.md")).Open[0].Slices {
		fmt.Println(i, slice.Kind, slice.Text)
	}

	must(store.Decide(ctx, proposal.Request{Doc: "notes.md", Idem: proposal.NewIdem(), Decisions: []proposal.Decision{
		{Proposal: id, Verdicts: []proposal.Verdict{{Slice: 0}, {Slice: 1, Amend: true, Text: "Eins."}}},
	}}, "person"))
	fmt.Printf("%s\n", must(os.ReadFile(filepath.Join(root, "notes.md"))))
	// Output:
	// 0 delete One.
	// 1 insert Un.
	// 2 same Two.
	// 3 delete Three.
	// 4 insert Trois.
	// Eins. Two. Three.
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
