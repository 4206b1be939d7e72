// Package gate specifies the path gate: which strings are addresses, which are
// reserved, and what each decision answers in a given world.
package gate

import (
	"strings"
	"unicode/utf8"
)

// Parses reports whether s is an address. With a slash put at both ends, every
// rule of the grammar but the encoding is a piece of text that must not occur.
func Parses(s string) bool {
	framed := "/" + s + "/"
	for _, forbidden := range []string{
		`\`, ":", "//", "./",
		// White space at the end of a segment, where it is not a control character.
		" /", "\u00a0/", "\u1680/", "\u2000/", "\u2001/", "\u2002/", "\u2003/", "\u2004/", "\u2005/", "\u2006/",
		"\u2007/", "\u2008/", "\u2009/", "\u200a/", "\u2028/", "\u2029/", "\u202f/", "\u205f/", "\u3000/",
	} {
		if strings.Contains(framed, forbidden) {
			return false
		}
	}
	for i := range len(s) {
		c0, c1 := s[i] < 0x20 || s[i] == 0x7f, i > 0 && s[i-1] == 0xc2 && s[i] < 0xa0
		if c0 || c1 {
			return false
		}
	}
	return utf8.ValidString(s)
}

// Reserved reports whether a segment of s is a reserved name in any ASCII case.
func Reserved(s string) bool {
	framed := []byte("/" + s + "/")
	for i, c := range framed {
		if c >= 'A' && c <= 'Z' {
			framed[i] = c | 0x20
		}
	}
	lower := string(framed)
	return strings.Contains(lower, "/.toolgate/") || strings.Contains(lower, "/.sprawling/") || strings.Contains(lower, "/.git/")
}
