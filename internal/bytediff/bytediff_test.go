package bytediff

import "testing"

func TestDescribe(t *testing.T) {
	for _, c := range []struct{ got, want, text string }{
		{"", "", ""},
		{"abc", "abc", ""},
		{"ab", "abc", "got length 2, want 3; from offset 2 got [], want [63]"},
		{"xbc", "ab", "got length 3, want 2; 1 byte of 2 differs; from offset 0 got [78 62 63], want [61 62]"},
		{"0123456789", "0x2345678x", "2 bytes of 10 differ; from offset 1 got [31 32 33 34 35 36 37 38 ...], want [78 32 33 34 35 36 37 38 ...]"},
	} {
		if text := Describe([]byte(c.got), []byte(c.want)); text != c.text {
			t.Errorf("Describe(%q, %q) = %q, want %q", c.got, c.want, text, c.text)
		}
	}
}
