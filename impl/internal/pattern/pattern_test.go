package pattern

import (
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// The literal head and tail are only for speed, and must never rule out a match.
func TestShortcutChangesNoAnswer(t *testing.T) {
	paths := words([]string{"a", "b", "/a", "/b", "*"}, 3)
	for _, text := range words([]string{"a", "b", "/", "*", "**", "?", "[ab]", "{a,b/}", `\*`}, 4) {
		p, err := Parse("/" + text)
		if err != nil || p.folderOnly {
			continue
		}
		for _, path := range paths {
			if path[0] == '/' {
				continue
			}
			if _, got := (List{p}).Match(path, false); got != doublestar.MatchUnvalidated(p.glob, path) {
				t.Fatalf("%q on %q: got %v", text, path, got)
			}
		}
	}
}

func words(pieces []string, most int) []string {
	all := pieces
	if most > 1 {
		all = words(pieces, most-1)
		for _, word := range all {
			for _, piece := range pieces {
				if !strings.Contains(word+piece, "***") {
					all = append(all, word+piece)
				}
			}
		}
	}
	return all
}
