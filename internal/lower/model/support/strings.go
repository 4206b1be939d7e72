package support

const (
	replacement = 0xFFFD
	maxRune     = 0x10FFFF
)

func isScalar(r int64) bool { return 0 <= r && r < 0xD800 || 0xDFFF < r && r <= maxRune }

// StringLess is a < b.
func StringLess(a, b string) bool {
	for i := 0; i < len(a) && i < len(b); i++ {
		if a[i] != b[i] {
			return a[i] < b[i]
		}
	}
	return len(a) < len(b)
}

// decode returns the rune that starts at s[i], and its width.
func decode(s string, i int) (rune, int) {
	lead := rune(s[i])
	var r, least rune
	var width int
	switch {
	case lead < 0x80:
		return lead, 1
	case lead&0xE0 == 0xC0:
		r, least, width = lead&0x1F, 0x80, 2
	case lead&0xF0 == 0xE0:
		r, least, width = lead&0x0F, 0x800, 3
	case lead&0xF8 == 0xF0:
		r, least, width = lead&0x07, 0x10000, 4
	default:
		return replacement, 1
	}
	if width > len(s)-i {
		return replacement, 1
	}
	for k := 1; k < 4; k++ {
		if k < width {
			if s[i+k]&0xC0 != 0x80 {
				return replacement, 1
			}
			r = r<<6 | rune(s[i+k]&0x3F)
		}
	}
	if r < least || !isScalar(int64(r)) {
		return replacement, 1
	}
	return r, width
}

// StringNext returns the rune of s at *offset, if there is one, and moves the offset past it.
func StringNext(s string, offset *int) (ok bool, index int, r rune) {
	index = *offset
	if index >= len(s) {
		return false, 0, 0
	}
	r, width := decode(s, index)
	*offset = index + width
	return true, index, r
}

// RuneString is string(r). An unsigned value too large for r is negative, and as invalid.
func RuneString(r int64) string {
	if !isScalar(r) {
		r = replacement
	}
	var b [4]byte
	width := 1
	switch {
	case r < 0x80:
		b[0] = byte(r)
	case r < 0x800:
		b[0], b[1], width = 0xC0|byte(r>>6), continuation(r), 2
	case r < 0x10000:
		b[0], b[1], b[2], width = 0xE0|byte(r>>12), continuation(r>>6), continuation(r), 3
	default:
		b[0], b[1], b[2], b[3], width = 0xF0|byte(r>>18), continuation(r>>12), continuation(r>>6), continuation(r), 4
	}
	return string(b[:width])
}

func continuation(bits int64) byte { return 0x80 | byte(bits)&0x3F }

// RunesString is string(runes).
func RunesString(runes []rune) string {
	s := ""
	for _, r := range runes {
		s += RuneString(int64(r))
	}
	return s
}

// StringRunes is []rune(s), but for the capacity, which the lowering leaves open.
func StringRunes(s string) []rune {
	runes := make([]rune, len(s))
	n := 0
	for i := 0; i < len(s); n++ {
		r, width := decode(s, i)
		runes[n] = r
		i += width
	}
	return runes[:n]
}
