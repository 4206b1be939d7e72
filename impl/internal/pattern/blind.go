package pattern

import (
	"strings"
	"unicode"
)

// A Blind list closes paths. It ignores case and what is on the disk, so that no
// spelling of a name gets past it. The zero Blind closes nothing.
type Blind struct{ folded List }

// Add appends a pattern.
func (b *Blind) Add(text string) error {
	parsed, err := Parse(foldCase(text))
	if err == nil {
		b.folded = append(b.folded, parsed)
	}
	return err
}

// Closes returns the index of the pattern, if any, that matches the slash-separated
// path or a folder above it. Any name may be a folder's.
func (b Blind) Closes(path string) (index int, closed bool) {
	path = foldCase(path)
	for end := 1; end <= len(path); end++ {
		if end == len(path) || path[end] == '/' {
			if i, matched := b.folded.Match(path[:end], true); matched {
				return i, true
			}
		}
	}
	return 0, false
}

func foldCase(s string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}
