package proposal

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

// siteWithCards returns the root of a workspace with 500 open cards, spread among
// so many other lines. One in a hundred of those closes a card.
func siteWithCards(b *testing.B, otherLines int) string {
	const cards = 500
	s := openSite(testtree.Make(b, "a.md = One. Two. Three."))
	other := ledger.Entry{Run: runs[1], Who: "agent", Kind: "model_returned", Data: map[string]string{"text": fmt.Sprintf("%90d", 0)}}
	for i := range cards {
		s.offer("a.md", "Two.", fmt.Sprintf("This is the text of card %d.", i))
		entries := slices.Repeat([]ledger.Entry{other}, otherLines/cards)
		for j := 0; j < len(entries); j += 100 {
			entries[j] = ledger.Entry{Kind: kindDecided, Data: decided{Idem: NewIdem(), Proposal: VersionOf(fmt.Append(nil, i, j))}}
		}
		must(s.log.AppendDeferred(entries...))
	}
	s.close()
	return s.root
}

// BenchmarkListOpenCards opens the workspace afresh for each listing, as the command does.
func BenchmarkListOpenCards(b *testing.B) {
	short, long := siteWithCards(b, 0), siteWithCards(b, 1_000_000)
	for name, count := range map[string]func(*site) int{
		"everything":   func(s *site) int { return len(must(s.List())) },
		"one_document": func(s *site) int { return len(must(s.Document(ctx, "a.md")).Open) },
	} {
		b.Run(name, func(b *testing.B) {
			list := func(root string) float64 {
				start := time.Now()
				s := openSite(root)
				if n := count(s); n != 500 {
					b.Fatalf("listed %d cards", n)
				}
				s.close()
				return time.Since(start).Seconds()
			}
			var onShort, onLong float64
			for b.Loop() {
				onShort, onLong = onShort+list(short), onLong+list(long)
			}
			b.ReportMetric(onLong/onShort, "x-short-ledger")
			b.ReportMetric(1000*onLong/float64(b.N), "ms/listing")
		})
	}
}
