// Package canon reads and writes canonical JSON, in which a value has exactly
// one spelling:
//
//   - There is no white space.
//   - Keys ascend by their UTF-8 bytes, without duplicates.
//   - Numbers are integers from -2^63 to 2^64-1, with no fraction, exponent or -0.
//   - Strings escape only the quote, the backslash, \b \t \n \f \r, and other
//     bytes below 0x20 as lower-case \u00xx. All else is raw, valid UTF-8.
//   - At most MaxDepth containers nest.
//
// The scanning functions take the text and an offset, and return the offset
// just past a canonical value there, or Bad.
package canon

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"
)

// MaxDepth is how many containers may nest.
const MaxDepth = 126

// Bad is returned in place of an offset when the text is not canonical. Given
// as an offset it is returned again, so that scans can be chained.
const Bad = math.MaxInt

// Literal scans exactly the text want.
func Literal(text []byte, at int, want string) int {
	if len(text)-at < len(want) || string(text[at:at+len(want)]) != want {
		return Bad
	}
	return at + len(want)
}

// Uint scans an unsigned integer, and also returns its value.
func Uint(text []byte, at int) (value uint64, end int) {
	for end = at; end < len(text) && text[end]-'0' <= 9; end++ {
		digit := uint64(text[end] - '0')
		if value >= math.MaxUint64/10 && value > (math.MaxUint64-digit)/10 {
			return 0, Bad
		}
		value = value*10 + digit
	}
	if end == at || (text[at] == '0' && end > at+1) {
		return 0, Bad
	}
	return value, end
}

func integer(text []byte, at int) int {
	if text[at] != '-' {
		_, end := Uint(text, at)
		return end
	}
	magnitude, end := Uint(text, at+1)
	if magnitude == 0 || magnitude > 1<<63 {
		return Bad
	}
	return end
}

// skipPlain moves past the ASCII bytes that stand for themselves in a string,
// eight at a time while it can.
func skipPlain(text []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; len(text)-at >= 8; at += 8 {
		// A subtraction sets the high bit of each byte that it takes below zero. Its
		// borrow can only spoil later bytes, so the first one marked is right.
		word := binary.LittleEndian.Uint64(text[at:])
		special := (word | (word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) & highs
		if special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	for at < len(text) && ' ' <= text[at] && text[at] < utf8.RuneSelf && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// String scans a string with its quotes.
func String(text []byte, at int) int {
	if at >= len(text) || text[at] != '"' {
		return Bad
	}
	for at = skipPlain(text, at+1); at < len(text); at = skipPlain(text, at) {
		switch text[at] {
		case '"':
			return at + 1
		case '\\':
			at = escape(text, at)
		default:
			_, size := utf8.DecodeRune(text[at:])
			if size == 1 { // a control byte, or not UTF-8
				return Bad
			}
			at += size
		}
	}
	return Bad
}

func escape(text []byte, at int) int {
	if at+1 >= len(text) {
		return Bad
	}
	switch text[at+1] {
	case '"', '\\', 'b', 't', 'n', 'f', 'r':
		return at + 2
	}
	for _, spelling := range controlEscapes {
		if end := Literal(text, at, spelling); end != Bad {
			return end
		}
	}
	return Bad
}

// Object scans an outermost object, and shows member each of its keys and
// values as written, quotes included.
func Object(text []byte, at int, member func(key, value []byte)) int {
	if at >= len(text) || text[at] != '{' {
		return Bad
	}
	return object(text, at, 1, member)
}

func object(text []byte, at, depth int, member func(key, value []byte)) int {
	if end := Literal(text, at, "{}"); end != Bad {
		return end
	}
	var previous []byte
	for {
		keyEnd := String(text, at+1)
		start := Literal(text, keyEnd, ":")
		if start == Bad {
			return Bad
		}
		key := text[at+1 : keyEnd]
		if previous != nil && bytes.Compare(Unquote(previous), Unquote(key)) >= 0 {
			return Bad
		}
		previous = key
		if at = value(text, start, depth); at >= len(text) {
			return Bad
		}
		if member != nil {
			member(key, text[start:at])
		}
		if text[at] != ',' {
			return Literal(text, at, "}")
		}
	}
}

func array(text []byte, at, depth int) int {
	if end := Literal(text, at, "[]"); end != Bad {
		return end
	}
	for {
		if at = value(text, at+1, depth); at >= len(text) || text[at] != ',' {
			return Literal(text, at, "]")
		}
	}
}

// value scans a value that lies inside depth containers.
func value(text []byte, at, depth int) int {
	if at >= len(text) {
		return Bad
	}
	switch b := text[at]; {
	case b == '"':
		return String(text, at)
	case b == '{' && depth < MaxDepth:
		return object(text, at, depth+1, nil)
	case b == '[' && depth < MaxDepth:
		return array(text, at, depth+1)
	case b == 't':
		return Literal(text, at, "true")
	case b == 'f':
		return Literal(text, at, "false")
	case b == 'n':
		return Literal(text, at, "null")
	}
	return integer(text, at)
}
