package chain

import (
	"encoding/hex"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// A Hash is a BLAKE3-256 digest. Its text is 64 lower-case hex digits.
type Hash [32]byte

// String returns the hash's text.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText returns the hash's text.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText accepts only what MarshalText writes.
func (h *Hash) UnmarshalText(text []byte) error {
	var parsed Hash
	if !decodeLowerHex(parsed[:], text) {
		return fault.New(fault.InvalidArgs, "read a hash", excerpt(text), "give 64 lower-case hex digits")
	}
	*h = parsed
	return nil
}

// A RunID names a run. Its text is a lower-case hyphenated UUID. The zero RunID
// stands for the workspace itself.
type RunID [16]byte

// String returns the id's text.
func (r RunID) String() string {
	text := hex.AppendEncode(make([]byte, 0, 36), r[:4])
	for _, group := range [...][]byte{r[4:6], r[6:8], r[8:10], r[10:]} {
		text = hex.AppendEncode(append(text, '-'), group)
	}
	return string(text)
}

// MarshalText returns the id's text.
func (r RunID) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText accepts only what MarshalText writes.
func (r *RunID) UnmarshalText(text []byte) error {
	var id RunID
	ok := len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' &&
		decodeLowerHex(id[:4], text[:8]) && decodeLowerHex(id[4:6], text[9:13]) &&
		decodeLowerHex(id[6:8], text[14:18]) && decodeLowerHex(id[8:10], text[19:23]) &&
		decodeLowerHex(id[10:], text[24:])
	if !ok {
		return fault.New(fault.InvalidArgs, "read a run id", excerpt(text), "give a lower-case hyphenated UUID")
	}
	*r = id
	return nil
}

// decodeLowerHex fills dst. Unlike hex.Decode it refuses upper case, which would
// give one value two spellings.
func decodeLowerHex(dst, text []byte) bool {
	if len(text) != 2*len(dst) {
		return false
	}
	var seen byte
	for i := range dst {
		high, low := digitValues[text[2*i]], digitValues[text[2*i+1]]
		seen |= high | low
		dst[i] = high<<4 | low
	}
	return seen < 16
}

// digitValues holds 0xff for every byte that is not a lower-case hex digit.
var digitValues = func() (values [256]byte) {
	for i := range values {
		values[i] = 0xff
	}
	for i := range byte(16) {
		values["0123456789abcdef"[i]] = i
	}
	return values
}()

func excerpt(text []byte) string { return fmt.Sprintf("%.80q", text) }
