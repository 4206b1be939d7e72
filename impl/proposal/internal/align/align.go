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
	start, end, begun := 0, 0, false
	for end < len(text) {
		for sentence := sentences.FromString(tamePrefix(text[end:])); sentence.Next(); end += len(sentence.Value()) {
			if strings.TrimSpace(sentence.Value()) == "" {
				continue
			}
			if begun {
				pieces, start = append(pieces, text[start:end]), end
			}
			begun = true
		}
	}
	if text != "" {
		pieces = append(pieces, text[start:])
	}
	return pieces
}

// maxWordless is the longest run of spaces, punctuation and marks in one sentence.
const maxWordless = 256

// tamePrefix cuts text inside its first run of more than maxWordless characters
// with no letter, digit or line end. The segmenter takes quadratic time on the
// spaces or closing brackets after a full stop: 7 s for 64 KiB of them.
func tamePrefix(text string) string {
	wordless := 0
	for i, r := range text {
		if r == '\n' || unicode.IsDigit(r) || (unicode.IsLetter(r) && !unicode.Is(unicode.Other_Grapheme_Extend, r)) {
			wordless = 0
		} else if wordless++; wordless > maxWordless {
			return text[:i]
		}
	}
	return text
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
