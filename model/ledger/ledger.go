// Package ledger specifies which lines a ledger admits and which calls dangle.
// It is written to be read, and shares nothing with impl/ledger.
package ledger

// A Line is what was found in one line of a ledger.
type Line struct {
	Parsed     bool // JSON, with v, seq, prev and kind of the right types
	Version    uint64
	Seq        uint64
	Prev       [32]byte
	PrevIsHash bool
	Known      bool
	Ignorable  bool
	Canonical  bool
}

// A Fault is one way for a line to be wrong.
type Fault int

// The faults, most urgent first, and then the lack of any.
const (
	Malformed Fault = iota
	NewerVersion
	WrongPrev
	WrongSeq
	UnknownKind
	NotCanonical
	None
)

// FirstFault returns the most urgent fault of a line that comes after count
// lines, the last of which has the hash last.
func FirstFault(line Line, count uint64, last [32]byte) Fault {
	satisfied := [None]bool{
		Malformed:    line.Parsed && line.Version >= 1,
		NewerVersion: line.Version <= 2,
		WrongPrev:    line.PrevIsHash && line.Prev == last,
		WrongSeq:     line.Seq == count,
		UnknownKind:  line.Known || line.Ignorable,
		NotCanonical: line.Canonical || !line.Known,
	}
	for fault, ok := range satisfied {
		if !ok {
			return Fault(fault)
		}
	}
	return None
}

// An Event is a call or a result.
type Event struct {
	IsResult bool
	Run      [16]byte
	ID       string // empty when there is none
}

// Dangles reports whether history[i] is a call that no later result closes. A
// result closes the calls of its own run that have its id, or have none.
func Dangles(history []Event, i int) bool {
	call := history[i]
	for j, event := range history {
		if j > i && event.IsResult && event.Run == call.Run && (call.ID == "" || event.ID == call.ID) {
			return false
		}
	}
	return !call.IsResult
}
