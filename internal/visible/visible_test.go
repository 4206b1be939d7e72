package visible

import "testing"

func TestLineAndText(t *testing.T) {
	for _, c := range []struct{ in, line, text string }{
		{"plain 語 é \ufffd", "plain 語 é \ufffd", "plain 語 é \ufffd"},
		{"a\tb\r\n", `a\tb\r\n`, "a\tb\\r\n"},
		{"\x1b[2J\x7f\u009b", `\x1b[2J\x7f\u009b`, `\x1b[2J\x7f\u009b`},
		{"a\u202eb\u200b\u2028", `a\u202eb\u200b\u2028`, `a\u202eb\u200b\u2028`},
		{"\u3164\U000e0041\ufe0f", `\u3164\U000e0041\ufe0f`, `\u3164\U000e0041\ufe0f`},
		{"\xfc", `\xfc`, `\xfc`},
	} {
		if got := Line(c.in); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.in, got, c.line)
		}
		if got := Text(c.in); got != c.text {
			t.Errorf("Text(%q) = %q, want %q", c.in, got, c.text)
		}
	}
}
