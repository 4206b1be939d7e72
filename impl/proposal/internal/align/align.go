// Package align turns two texts into the slices of a card.
package align

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/checkrelay/checkrelay/impl/proposal/core"
)

// Slices splits both texts, into sentences if they are prose and otherwise into
// lines, and aligns them by a longest common subsequence, deletes before inserts.
// The slices that are not inserts, joined, are before; those that are not
// deletes are after.
func Slices(before, after string, prose bool) []core.Slice {
	old, proposed := split(before, prose), split(after, prose)
	numbers := make(map[string]int)
	common := commonSubsequence(numbered(old, numbers), numbered(proposed, numbers))

	aligned := make([]core.Slice, 0, len(old)+len(proposed)-len(common))
	add := func(kind core.Kind, pieces []string) {
		for _, piece := range pieces {
			aligned = append(aligned, sliceOf(kind, piece))
		}
	}
	var next pair
	for _, match := range common {
		add(core.Delete, old[next.a:match.a])
		add(core.Insert, proposed[next.b:match.b])
		add(core.Same, old[match.a:match.a+1])
		next = pair{match.a + 1, match.b + 1}
	}
	add(core.Delete, old[next.a:])
	add(core.Insert, proposed[next.b:])
	return aligned
}

// split returns pieces that, joined, are text.
func split(text string, prose bool) (pieces []string) {
	if !prose {
		return slices.Collect(strings.Lines(text))
	}
	// Unicode makes a sentence of each blank line. Here it trails the one before.
	start, begun := 0, false
	for sentence := sentences.FromString(text); sentence.Next(); {
		if strings.TrimSpace(sentence.Value()) == "" {
			continue
		}
		if begun {
			pieces, start = append(pieces, text[start:sentence.Start()]), sentence.Start()
		}
		begun = true
	}
	if text != "" {
		pieces = append(pieces, text[start:])
	}
	return pieces
}

func sliceOf(kind core.Kind, piece string) core.Slice {
	led := strings.TrimRightFunc(piece, unicode.IsSpace)
	text := strings.TrimLeftFunc(led, unicode.IsSpace)
	return core.Slice{Kind: kind, Lead: led[:len(led)-len(text)], Text: text, Trail: piece[len(led):]}
}

// numbered gives equal pieces equal numbers.
func numbered(pieces []string, numbers map[string]int) []int {
	symbols := make([]int, len(pieces))
	for i, piece := range pieces {
		number, seen := numbers[piece]
		if !seen {
			number = len(numbers)
			numbers[piece] = number
		}
		symbols[i] = number
	}
	return symbols
}
