// Package chain is the ledger's pure core: the check that admits a line to the
// chain, and the bookkeeping of tool calls that have no result yet. It neither
// parses, hashes nor touches a disk.
//
// Most programs want package ledger, which calls this one for every line that
// it reads or writes. The proofs in obligations/ledger are about this code,
// and package ledger gives their bounds.
package chain

// Version is the format version that is written, and the newest that is read.
const Version = 2

// An Envelope is what the check needs to know about one line.
type Envelope struct {
	Parsed     bool // the line is JSON with v, seq, prev and kind of the right types
	Version    uint64
	Seq        uint64
	Prev       Hash
	PrevIsHash bool // prev is 64 lower-case hex digits
	Known      bool // the kind is a known one
	Ignorable  bool // ig is true
	Canonical  bool // the bytes are the canonical ones
}

// A Verdict is the outcome of checking one line.
type Verdict int

// The first two verdicts accept a line. The others are faults, in the order in
// which they are looked for.
const (
	Accepted Verdict = iota // an ordinary record
	Ignored                 // part of the chain, but of a kind that is not folded
	Malformed
	NewerVersion
	WrongPrev
	WrongSeq
	UnknownKind
	NotCanonical
)

// A Cursor is the end of a verified chain. The zero Cursor is an empty chain.
type Cursor struct {
	Next uint64 // the seq that the next line must have
	Prev Hash   // the prev that it must have
}

// Step checks the next line, whose own hash is given. If the line is Accepted
// or Ignored the cursor moves past it; otherwise the cursor does not change.
func (c *Cursor) Step(line *Envelope, hash Hash) Verdict {
	switch {
	case !line.Parsed || line.Version == 0:
		return Malformed
	case line.Version > Version:
		return NewerVersion
	case !line.PrevIsHash || line.Prev != c.Prev:
		return WrongPrev
	case line.Seq != c.Next:
		return WrongSeq
	case !line.Known && !line.Ignorable:
		return UnknownKind
	case line.Known && !line.Canonical:
		return NotCanonical
	}
	c.Next, c.Prev = line.Seq+1, hash
	if !line.Known {
		return Ignored
	}
	return Accepted
}
