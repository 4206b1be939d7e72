// Package stdlib proves properties of Go's standard library, on its real source.
package stdlib

import (
	"encoding/binary"
	"encoding/hex"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/prove"
)

// ProveVarint shows that every uint64 comes back from its varint.
func ProveVarint(p *prove.P) {
	x := prove.Any[uint64](p, "x")
	var buf [binary.MaxVarintLen64]byte
	written := binary.PutUvarint(buf[:], x)
	got, read := binary.Uvarint(buf[:written])
	p.Assert("round_trip", got == x)
	p.Assert("reads_all", read == written)
	p.Cover("longest", written == binary.MaxVarintLen64)
}

// ProveUTF8 shows that every valid rune comes back from its encoding.
func ProveUTF8(p *prove.P) {
	r := prove.Any[rune](p, "r")
	p.Assume(utf8.ValidRune(r))
	var buf [utf8.UTFMax]byte
	written := utf8.EncodeRune(buf[:], r)
	got, read := utf8.DecodeRune(buf[:written])
	p.Assert("round_trip", got == r)
	p.Assert("lengths_agree", read == written && written == utf8.RuneLen(r))
	p.Cover("longest", written == utf8.UTFMax)
}

// ProveHex shows that any data of up to 16 bytes comes back from hex.
func ProveHex(p *prove.P) {
	data := p.Bytes("data", 0, 16)
	text := hex.EncodeToString(data)
	got, err := hex.DecodeString(text)
	p.Assert("twice_as_long", len(text) == 2*len(data))
	p.Assert("accepted", err == nil)
	p.AssertEqual("round_trip", got, data)
}
