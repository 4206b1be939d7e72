package ledger

import (
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// errEnough ends a walk early.
var errEnough = errors.New("the caller has read enough")

// Records yields the lines from seq on, ignored ones too, and ends with an error
// if it meets one. It finds its start by bisection, so its cost does not depend
// on the history, and it checks the chain only from about there.
func (l *Ledger) Records(seq uint64) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		err := walkFrom(l.folder, seq, func(found *line) bool { return yield(found.record().Clone(), nil) })
		if err != nil {
			yield(Record{}, err)
		}
	}
}

// Record returns the line with that seq.
func (l *Ledger) Record(seq uint64) (Record, error) {
	for record, err := range l.Records(seq) {
		return record, err
	}
	return Record{}, noSuchSeq(seq)
}

// aroundLines is how far Around looks in each direction.
const aroundLines = 1 << 14

// Around returns, oldest first, up to n of a run's known records from just
// before seq and up to n from seq on. It looks at most 16,384 lines each way.
// With the head's seq plus one, it returns the run's most recent records.
func (l *Ledger) Around(run RunID, seq uint64, n int) ([]Record, error) {
	if n <= 0 {
		return nil, nil
	}
	var before, after []Record
	for reach := uint64(64); ; reach *= 4 {
		before = before[:0]
		err := walkFrom(l.folder, seq-min(seq, reach), func(found *line) bool {
			if found.Seq < seq && found.Known && found.run == run {
				before = append(before[max(0, len(before)+1-n):], found.record().Clone())
			}
			return found.Seq < seq
		})
		if err != nil {
			return nil, err
		}
		if len(before) == n || reach >= min(seq, aroundLines) {
			break
		}
	}
	err := walkFrom(l.folder, seq, func(found *line) bool {
		if found.Known && found.run == run {
			after = append(after, found.record().Clone())
		}
		return len(after) < n && found.Seq-seq < aroundLines
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(before, after), nil
}

// walkFrom lends the lines from seq on to more, while that returns true.
func walkFrom(folder disk.Folder, seq uint64, more func(*line) bool) error {
	at, err := seek(folder, seq)
	if err != nil {
		return storageError(actionRead, err)
	}
	_, err = at.walk(folder, func(l *line) error {
		if l.Seq >= seq && !more(l) {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// seek returns a position shortly before the line with seq, taking the chain up
// to there on trust. Its Length and Total mean nothing.
func seek(folder disk.Folder, seq uint64) (position, error) {
	segments, err := listSegments(folder)
	if err != nil || len(segments) == 0 {
		return position{}, err
	}
	in := segmentOf(segments, seq)
	high, err := folder.Size(in.name())
	if err != nil {
		return position{}, err
	}
	// Lines that start at high or later come after seq.
	var best position
	found := false
	for probe := int64(0); ; probe = (best.Offset + high) / 2 {
		l, start, err := lineFrom(folder, in, probe)
		switch {
		case err != nil:
			return position{}, err
		case l.Parsed && l.Seq <= seq && start < high:
			best, found = position{Cursor: chain.Cursor{Next: l.Seq, Prev: l.Prev}, Segment: in, Offset: start}, true
		case found:
			high = probe
		case in == segments[0]:
			return position{}, nil
		default: // the segment is still empty, or its first line is damaged
			return seek(folder, uint64(in)-1)
		}
		if high-best.Offset <= probeBytes {
			return best, nil
		}
	}
}

const probeBytes = 4 << 10

// lineFrom scans the first line of a segment that starts at offset or later,
// and returns where it starts. If there is no such line it is not Parsed.
func lineFrom(folder disk.Folder, in segment, offset int64) (l line, start int64, err error) {
	from := max(0, offset-1)
	for size := probeBytes; size <= 4*MaxLineBytes; size *= 4 {
		buffer := make([]byte, size)
		n, err := folder.ReadAt(in.name(), buffer, from)
		if err != nil {
			return line{}, 0, err
		}
		text := buffer[:n]
		if offset > 0 {
			_, text, _ = bytes.Cut(text, []byte{'\n'})
		}
		if raw, _, whole := bytes.Cut(text, []byte{'\n'}); whole {
			l.scan(raw)
			return l, from + int64(n-len(text)), nil
		}
		if n < size {
			break
		}
	}
	return line{}, 0, nil
}
