package grep

import (
	"bytes"
	"strings"
)

// A needle finds a literal by its rarest byte, which bytes.IndexByte scans for
// at the speed of memory.
type needle struct {
	literal
	pivot  byte
	offset int // of the pivot in the text
}

const (
	// commonBytes ranks the bytes of source code and prose, the commonest first.
	commonBytes = " e\tt0rnasio,c\"lu/d.pfm)(1x_=gh2b:ASvTEyRC-IO34{}PM68NLDwk5FUV*B[]79;GW"
	// maxNeedle bounds the work that one false start costs.
	maxNeedle = 32
)

// needles returns one needle, or one for each case of the pivot.
func (l literal) needles() []needle {
	l.text = l.text[:min(len(l.text), maxNeedle)]
	offset, rarest := 0, -1
	for i := range len(l.text) {
		c := l.text[i]
		if l.fold {
			c = lower(c)
		}
		if rank := rarity(c); rank > rarest {
			offset, rarest = i, rank
		}
	}
	if c := lower(l.text[offset]); l.fold && 'a' <= c && c <= 'z' {
		return []needle{{l, c, offset}, {l, c - 'a' + 'A', offset}}
	}
	return []needle{{l, l.text[offset], offset}}
}

func rarity(c byte) int {
	if c >= 0xc0 {
		return 0 // all the letters of a script share a few first bytes
	}
	if rank := strings.IndexByte(commonBytes, c); rank >= 0 {
		return rank
	}
	return len(commonBytes)
}

// index returns where the literal first starts in text[from:], or len(text).
func (n *needle) index(text []byte, from int) int {
	for last := len(text) - len(n.text); from <= last; from++ {
		skip := bytes.IndexByte(text[from+n.offset:last+n.offset+1], n.pivot)
		if skip < 0 {
			break
		}
		if from += skip; n.is(text[from : from+len(n.text)]) {
			return from
		}
	}
	return len(text)
}

func (n *needle) is(text []byte) bool {
	for i, c := range text {
		if c != n.text[i] && (!n.fold || lower(c) != lower(n.text[i])) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
