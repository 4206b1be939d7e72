package gate

import (
	"fmt"
	"strings"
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
	switch {
	case s == "":
		return "is empty"
	case s[0] == '/':
		return "is absolute"
	case !utf8.ValidString(s):
		return "is not UTF-8"
	}
	for i := range len(s) {
		last := i == len(s)-1 || s[i+1] == '/' // of its segment
		switch c := s[i]; {
		case c == '\\':
			return "holds a backslash"
		case c == ':':
			return "holds a colon"
		case c < ' ' || c == 0x7f || i > 0 && s[i-1] == 0xc2 && c < 0xa0: // C0, DEL and C1
			return "holds a control character"
		case last && c == '/':
			return "has an empty segment"
		// Windows drops a final dot or space, and would open another name than the one judged.
		case last && c == '.':
			return `has a segment that is "." or "..", or ends in a dot`
		case last && endsInSpace(s[:i+1]):
			return "has a segment that ends in white space"
		}
	}
	return ""
}

// endsInSpace lists Unicode's white space, less the control characters. Ledgers
// hold addresses, so the grammar must not move with the Unicode version.
func endsInSpace(s string) bool {
	for _, space := range [...]string{
		" ", "\u00a0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
		"\u2007", "\u2008", "\u2009", "\u200a", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000",
	} {
		if strings.HasSuffix(s, space) {
			return true
		}
	}
	return false
}
