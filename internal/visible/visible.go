// Package visible makes text safe to show to a person. Characters that move
// the cursor, change the direction of writing or take up no room are spelled
// out as Go escapes, so that what is seen is what is there.
package visible

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s for showing on one line: newlines and tabs are spelled out too.
func Line(s string) string { return escape(s, "") }

// Text returns s for showing as a block: newlines and tabs stay as they are.
func Text(s string) string { return escape(s, "\n\t") }

// Hidden reports whether r is a control, invisible or direction-changing character.
func Hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func escape(s, keep string) string {
	var out strings.Builder
	out.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case Hidden(r) && !strings.ContainsRune(keep, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}
