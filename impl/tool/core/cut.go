package core

import "unicode/utf8"

// Cut returns the longest prefix of text that has at most limit bytes and splits
// no character. A byte that is not part of valid UTF-8 is a character by itself.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(limit, 0)
	for back := 1; back < utf8.UTFMax && back <= end; back++ {
		if _, size := utf8.DecodeRuneInString(text[end-back:]); size > back {
			return text[:end-back]
		}
	}
	return text[:end]
}
