// Package grep finds the lines of a stream that match a regular expression.
//
// Go's regexp package is linear but slow, so it sees only the lines that hold
// some text which every match must contain.
package grep

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A Matcher is a compiled pattern. It is safe for concurrent use.
type Matcher struct {
	regexp  *regexp.Regexp
	needles []needle // every match holds one of them, unless there are none
}

// Compile returns the matcher for a pattern in the syntax of package regexp.
func Compile(pattern string, ignoreCase bool) (*Matcher, error) {
	// Parsed alone first, so that an error quotes the pattern as it was given.
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err == nil && ignoreCase {
		pattern = "(?i)" + pattern
		tree, err = syntax.Parse(pattern, syntax.Perl)
	}
	if err != nil {
		return nil, err
	}
	if needsLineEnd(tree) {
		return nil, errors.New("it holds a line end, and lines are matched one at a time")
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	m := &Matcher{regexp: compiled}
	for _, text := range required(tree) {
		m.needles = append(m.needles, text.needles()...)
	}
	return m, nil
}

func needsLineEnd(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '\n')
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, needsLineEnd)
	}
	return false
}

// A literal is text to find, in any ASCII case if fold is set.
type literal struct {
	text string
	fold bool
}

const maxAlternatives = 16

// required returns literals of which every match of re holds at least one, or
// nil if it knows of none.
func required(re *syntax.Regexp) []literal {
	switch re.Op {
	case syntax.OpLiteral:
		return longestRun(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpConcat:
		var best []literal
		for _, sub := range re.Sub {
			if texts := required(sub); shortest(texts) > shortest(best) {
				best = texts
			}
		}
		return best
	case syntax.OpAlternate:
		var all []literal
		for _, sub := range re.Sub {
			texts := required(sub)
			if all = append(all, texts...); texts == nil || len(all) > maxAlternatives {
				return nil
			}
		}
		return all
	}
	return nil
}

func shortest(texts []literal) int {
	length := 0
	for i, each := range texts {
		if i == 0 || len(each.text) < length {
			length = len(each.text)
		}
	}
	return length
}

// longestRun returns the longest stretch of runes that comparing bytes can find.
func longestRun(runes []rune, fold bool) []literal {
	var best []rune
	start := 0
	for i, r := range runes {
		// U+FFFD also matches any invalid byte.
		if r == utf8.RuneError || fold && foldsBeyondASCII(r) {
			start = i + 1
		} else if i+1-start > len(best) {
			best = runes[start : i+1]
		}
	}
	if best == nil {
		return nil
	}
	return []literal{{string(best), fold}}
}

// foldsBeyondASCII is true of é, and also of k and s, for U+212A and U+017F.
func foldsBeyondASCII(r rune) bool {
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if r >= utf8.RuneSelf || other >= utf8.RuneSelf {
			return true
		}
	}
	return false
}
