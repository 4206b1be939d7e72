package gate

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// An Address is a slash-separated path in a workspace that has passed [Parse].
// Addresses are equal when their bytes are. The zero Address is the root.
type Address struct{ path string }

// Parse checks s against the grammar, which lets through only what names the
// same file on every platform. It fails with [fault.InvalidArgs], naming the
// rule, if s is empty, is not UTF-8, starts with a slash, holds a backslash, a
// colon or a control character, or has a segment that is empty, is "." or "..",
// or ends in a dot or in white space.
func Parse(s string) (Address, error) {
	if rule := brokenRule(s); rule != "" {
		return Address{}, refuse(fault.InvalidArgs, Refusal{RuleGrammar, s}, fmt.Sprintf("%q %s", s, rule),
			"give a path from the workspace's root, such as docs/notes.md")
	}
	return Address{s}, nil
}

// String returns the address as it was parsed, and "" for the root.
func (a Address) String() string { return a.path }

// Area returns the address's first segment.
func (a Address) Area() string {
	area, _, _ := strings.Cut(a.path, "/")
	return area
}

// brokenRule returns the first rule of the grammar that s breaks, or "".
func brokenRule(s string) string {
	if s == "" {
		return "is empty"
	}
	if s[0] == '/' {
		return "is absolute"
	}
	last := '/'
	for i, r := range s {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD"):
			return "is not UTF-8"
		case r == '\\':
			return "holds a backslash"
		case r == ':':
			return "holds a colon"
		case unicode.IsControl(r):
			return "holds a control character"
		case r == '/':
			if rule := brokenEnding(last); rule != "" {
				return rule
			}
		}
		last = r
	}
	return brokenEnding(last)
}

// brokenEnding judges a segment by the character before its end. Windows drops
// a final dot or space, and so would open another name than the one judged.
func brokenEnding(last rune) string {
	switch {
	case last == '/':
		return "has an empty segment"
	case last == '.':
		return `has a segment that is "." or "..", or ends in a dot`
	case unicode.IsSpace(last):
		return "has a segment that ends in white space"
	}
	return ""
}
