package ledger

import (
	"bytes"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// A Report describes a ledger that verified.
type Report struct {
	Lines     uint64
	Head      *Head  // of the last line; nil if there is none
	Dangling  []Call // oldest first
	TornBytes int64  // after the last newline: an unfinished append, not corruption
}

// Audit verifies the ledger in dir from its first line, trusting no snapshot,
// and fails unless it holds each of the given heads. It streams, uses several
// cores and changes nothing. A folder with no segment is an empty ledger.
func Audit(dir string, heads ...Head) (Report, error) {
	return audit(disk.Dir(dir), heads, func(*line) {})
}

// HasSegments reports whether dir holds a segment, which tells a ledger from any
// other folder.
func HasSegments(dir string) (bool, error) {
	segments, err := listSegments(disk.Dir(dir))
	return len(segments) > 0, err
}

func audit(folder disk.Folder, heads []Head, see func(*line)) (Report, error) {
	a := auditor{heads: heads, see: see}
	end, err := a.walk(folder, a.visit)
	if err != nil {
		return Report{}, err
	}
	return a.report(end.torn)
}

type auditor struct {
	position
	calls chain.Calls
	heads []Head
	see   func(*line)
}

func (a *auditor) visit(l *line) error {
	for _, head := range a.heads {
		if head.Seq == l.Seq && head.Hash != l.hash {
			return corrupt(l.Seq, "its hash is %s, which is not that of the head %s", l.hash, head)
		}
	}
	l.trackCall(&a.calls)
	a.see(l)
	return nil
}

func (a *auditor) report(torn int64) (Report, error) {
	for _, head := range a.heads {
		if head.Seq >= a.Cursor.Next {
			return Report{}, corrupt(a.Cursor.Next, "the ledger ends before it, and so before the head %s: lines were cut", head)
		}
	}
	return Report{Lines: a.Cursor.Next, Head: a.head(), Dangling: a.calls.Dangling(), TornBytes: torn}, nil
}

// Verified is a whole ledger in memory.
type Verified struct {
	Report
	Records []Record // every line, ignored ones too, so that the index is the seq
}

// Verify is [Audit] that also keeps every line.
func Verify(dir string, heads ...Head) (*Verified, error) {
	var records []Record
	report, err := audit(disk.Dir(dir), heads, func(l *line) { records = append(records, l.record().Clone()) })
	if err != nil {
		return nil, err
	}
	return &Verified{report, records}, nil
}

// VerifyLines is [Verify] for a ledger's text. The records share its memory.
func VerifyLines(text []byte, heads ...Head) (*Verified, error) {
	var records []Record
	a := auditor{heads: heads, see: func(l *line) { records = append(records, l.record()) }}
	w := walker{position: &a.position, visit: a.visit}
	whole := bytes.LastIndexByte(text, '\n') + 1
	if err := w.consume(text[:whole], 0); err != nil {
		return nil, err
	}
	if err := w.checkTail(text[whole:]); err != nil {
		return nil, err
	}
	report, err := a.report(int64(len(text) - whole))
	if err != nil {
		return nil, err
	}
	return &Verified{report, records}, nil
}

// Prefix returns the text of the lines up to and including seq. Saved as the
// first segment of a new folder, it forks the ledger there.
func (v *Verified) Prefix(seq uint64) ([]byte, error) {
	if seq >= v.Lines {
		return nil, noSuchSeq(seq)
	}
	var text []byte
	for _, record := range v.Records[:seq+1] {
		text = append(append(text, record.Raw...), '\n')
	}
	return text, nil
}

func noSuchSeq(seq uint64) error {
	return fault.New(fault.InvalidArgs, actionRead, fmt.Sprintf("no line has seq %d", seq), "give a seq no later than the head's")
}
