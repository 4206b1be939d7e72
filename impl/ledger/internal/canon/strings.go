package canon

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// controlEscapes holds the one spelling of each byte below 0x20.
var controlEscapes = func() (table [0x20]string) {
	for b := range table {
		table[b] = fmt.Sprintf(`\u%04x`, b)
	}
	table['\b'], table['\t'], table['\n'], table['\f'], table['\r'] = `\b`, `\t`, `\n`, `\f`, `\r`
	return table
}()

// AppendString appends text, which must be valid UTF-8, as a canonical string.
func AppendString[T string | []byte](dst []byte, text T) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		switch b := text[i]; {
		case b < ' ':
			dst = append(dst, controlEscapes[b]...)
		case b == '"' || b == '\\':
			dst = append(dst, '\\', b)
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}

// AppendText appends text as a string or, if it is not valid UTF-8, as
// {"$base64":"..."}.
func AppendText(dst, text []byte) []byte {
	if utf8.Valid(text) {
		return AppendString(dst, text)
	}
	return appendStandIn(dst, "$base64", base64.StdEncoding.AppendEncode(nil, text))
}

func appendStandIn(dst []byte, key string, text []byte) []byte {
	dst = append(AppendString(append(dst, '{'), key), ':')
	return append(AppendString(dst, text), '}')
}

// Unquote returns the bytes that a valid JSON string stands for, which may
// share memory with it. Unlike encoding/json it replaces nothing: invalid UTF-8
// stays, and half a surrogate pair becomes the three bytes that WTF-8 gives it.
func Unquote(quoted []byte) []byte {
	rest := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(rest, '\\') < 0 {
		return rest
	}
	text := make([]byte, 0, len(rest))
	for {
		before, after, found := bytes.Cut(rest, []byte{'\\'})
		text = append(text, before...)
		switch {
		case !found:
			return text
		case after[0] == 'u':
			text, rest = appendCodePoint(text, after[1:])
		default:
			text, rest = append(text, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, after[0])]), after[1:]
		}
	}
}

// appendCodePoint decodes what follows a \u, and returns the digits' remainder.
func appendCodePoint(text, digits []byte) (longer, rest []byte) {
	r, rest := codeUnit(digits), digits[4:]
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(text, r), rest
	}
	if bytes.HasPrefix(rest, []byte(`\u`)) {
		if pair := utf16.DecodeRune(r, codeUnit(rest[2:])); pair != utf8.RuneError {
			return utf8.AppendRune(text, pair), rest[6:]
		}
	}
	return append(text, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f), rest
}

func codeUnit(digits []byte) rune {
	unit, _ := strconv.ParseUint(string(digits[:4]), 16, 16) // valid JSON has four hex digits here
	return rune(unit)
}
