package ledger

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/canon"
)

// MaxLineBytes is the longest line that is read or written, without its newline.
const MaxLineBytes = 16 << 20

type (
	// A Hash is a BLAKE3-256 digest.
	Hash = chain.Hash
	// A RunID names a run. The zero RunID stands for the workspace itself.
	RunID = chain.RunID
	// A Call is a tool_called record that has no result.
	Call = chain.Call
)

// A Record is one verified line.
type Record struct {
	Version   uint64
	Run       RunID
	Seq       uint64
	Prev      Hash
	Millis    uint64 // Unix time; it may go backwards from one line to the next
	Who       string
	Addr      string // empty when there is none
	Kind      string
	Data      json.RawMessage // an object, in canonical form
	Ignorable bool            // ig is set

	// Ignored marks an ignorable line of a kind that is not known. Nothing is
	// promised of its Run, Millis, Who, Addr and Data.
	Ignored bool
	Raw     []byte // the line, without its newline
	Hash    Hash   // of Raw
}

// Time returns Millis as a time.
func (r Record) Time() time.Time { return time.UnixMilli(int64(r.Millis)) }

// Clone returns a copy that shares no memory, for keeping a record that was lent.
func (r Record) Clone() Record {
	r.Data, r.Raw = bytes.Clone(r.Data), bytes.Clone(r.Raw)
	return r
}

// appendLine appends the line that has r's fields, without a newline.
func (r *Record) appendLine(dst []byte) []byte {
	dst = strconv.AppendUint(append(dst, `{"v":`...), r.Version, 10)
	dst = append(append(dst, `,"run":"`...), r.Run.String()...)
	dst = strconv.AppendUint(append(dst, `","seq":`...), r.Seq, 10)
	dst = hex.AppendEncode(append(dst, `,"prev":"`...), r.Prev[:])
	dst = strconv.AppendUint(append(dst, `","t":`...), r.Millis, 10)
	dst = canon.AppendString(append(dst, `,"who":`...), r.Who)
	if r.Addr != "" {
		dst = canon.AppendString(append(dst, `,"addr":`...), r.Addr)
	}
	dst = canon.AppendString(append(dst, `,"kind":`...), r.Kind)
	dst = append(append(dst, `,"data":`...), r.Data...)
	if r.Ignorable {
		dst = append(dst, `,"ig":true`...)
	}
	return append(dst, '}')
}

// A Head names a line and, through the chain, all before it. Its text is
// SEQ:HASH. A chain cannot show an edit to its last line, or lines cut from its
// end; a Head that is kept elsewhere can.
type Head struct {
	Seq  uint64
	Hash Hash
}

// String returns the head's text.
func (h Head) String() string { return fmt.Sprintf("%d:%s", h.Seq, h.Hash) }

// MarshalText returns the head's text.
func (h Head) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads a head as a person may paste it: in either case, and with
// white space around it.
func (h *Head) UnmarshalText(text []byte) error {
	seqText, hashText, _ := strings.Cut(strings.ToLower(strings.TrimSpace(string(text))), ":")
	seq, err := strconv.ParseUint(seqText, 10, 64)
	var hash Hash
	if err != nil || hash.UnmarshalText([]byte(hashText)) != nil {
		return fault.New(fault.InvalidArgs, "read a head", fmt.Sprintf("%.100q is not SEQ:HASH", text),
			"give a line's seq, a colon and the 64 hex digits of its hash")
	}
	*h = Head{seq, hash}
	return nil
}
