// Package pattern matches slash-separated paths against patterns in the style
// of .gitignore.
package pattern

import (
	"errors"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Pattern with no slash but a final one matches a name at any depth; any
// other matches a whole path. A final slash asks for a folder, and a leading
// "!" makes an exception.
type Pattern struct {
	glob       string
	head, tail string // the literal text around the wildcards, which rules out most names cheaply
	literal    bool
	anchored   bool
	folderOnly bool
	exception  bool
}

const (
	special = `*?[]{}\`
	// maxChoices bounds the expansion of {a,b}, which multiplies.
	maxChoices = 1024
)

// Parse returns the pattern that text spells. Its error completes a sentence
// that starts with the text.
func Parse(text string) (Pattern, error) {
	var p Pattern
	text, p.exception = strings.CutPrefix(text, "!")
	text, p.folderOnly = strings.CutSuffix(text, "/")
	p.anchored = strings.Contains(text, "/")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	switch {
	case text == "":
		return Pattern{}, errors.New("is empty")
	case !doublestar.ValidatePattern(text):
		return Pattern{}, errors.New("has an unclosed bracket or brace, or ends in a backslash")
	case choices(text) > maxChoices:
		return Pattern{}, errors.New("has too many {a,b} choices")
	}
	if strings.HasSuffix(text, "/**") {
		text += "/*" // what is in the folder, not the folder itself
	}
	p.glob = text
	first := strings.IndexAny(text, special)
	if p.literal = first < 0; !p.literal {
		// The slash next to a ** may match nothing.
		p.head = strings.TrimSuffix(text[:first], "/")
		p.tail = strings.TrimPrefix(text[strings.LastIndexAny(text, special)+1:], "/")
	}
	return p, nil
}

// choices returns an upper bound, capped just above maxChoices, on the number
// of patterns that glob's braces expand to.
func choices(glob string) int {
	total := 1
	for _, group := range strings.Split(strings.ReplaceAll(glob, `\{`, ""), "{")[1:] {
		total = min(total*(strings.Count(group, ",")+1), maxChoices+1)
	}
	return total
}

// IsException reports whether the pattern starts with "!".
func (p *Pattern) IsException() bool { return p.exception }

func (p *Pattern) matches(path, name string, folder bool) bool {
	if p.folderOnly && !folder {
		return false
	}
	if !p.anchored {
		path = name
	}
	if p.literal {
		return path == p.glob
	}
	return strings.HasPrefix(path, p.head) && strings.HasSuffix(path, p.tail) && doublestar.MatchUnvalidated(p.glob, path)
}

// A List is a sequence of patterns in which the last that matches decides.
type List []Pattern

// Match returns the index of the pattern that decides path, or -1, and whether
// it selects the path. It does not look at the folders above path.
func (l List) Match(path string, folder bool) (index int, selected bool) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(l) - 1; i >= 0; i-- {
		if l[i].matches(path, name, folder) {
			return i, !l[i].exception
		}
	}
	return -1, false
}
