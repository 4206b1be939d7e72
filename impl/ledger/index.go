package ledger

import (
	"slices"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// An Index locates the lines that a [Fold] saw, at 24 bytes of memory each. It
// is not safe for concurrent use.
type Index struct {
	folder   disk.Folder
	at       position
	segments []segment
	places   []place // by seq
	runs     map[RunID][]uint64
}

type place struct {
	offset int64
	length int32
	check  [4]byte // of the line's hash, to notice a later change
}

// Fold verifies the ledger in dir from its first line, lends each known record
// to apply in order, and returns an index of exactly the history that it saw.
// A record's Data and Raw are valid only during the call. A fault voids the
// fold: discard what apply has built. So does an error from apply, which is
// returned as it is.
func Fold(dir string, apply func(Record) error) (*Index, error) {
	index := &Index{folder: disk.Dir(dir), runs: make(map[RunID][]uint64)}
	if err := index.Refresh(apply); err != nil {
		return nil, err
	}
	return index, nil
}

// Refresh continues the fold with only the lines appended since.
func (x *Index) Refresh(apply func(Record) error) error {
	_, err := x.at.walk(x.folder, func(l *line) error {
		if x.at.Segment == segment(l.Seq) {
			x.segments = append(x.segments, x.at.Segment)
		}
		x.places = append(x.places, place{x.at.Offset - int64(len(l.raw)) - 1, int32(len(l.raw)), [4]byte(l.hash[:])})
		x.runs[l.run] = append(x.runs[l.run], l.Seq)
		if !l.Known {
			return nil
		}
		return apply(l.record())
	})
	return err
}

// Head returns the head of the indexed history, or nil if that is empty.
func (x *Index) Head() *Head { return x.at.head() }

// Seqs returns the seqs of a run's lines, in order.
func (x *Index) Seqs(run RunID) []uint64 { return slices.Clone(x.runs[run]) }

// Record reads one indexed line.
func (x *Index) Record(seq uint64) (Record, error) {
	if seq >= uint64(len(x.places)) {
		return Record{}, noSuchSeq(seq)
	}
	place := x.places[seq]
	raw := make([]byte, place.length)
	if _, err := x.folder.ReadAt(segmentOf(x.segments, seq).name(), raw, place.offset); err != nil {
		return Record{}, storageError(actionRead, err)
	}
	var l line
	if l.scan(raw); [4]byte(l.hash[:]) != place.check {
		return Record{}, corrupt(seq, "it has changed since it was indexed")
	}
	return l.record(), nil
}

// segmentOf returns the segment in which seq lies, or the first if it is earlier.
func segmentOf(segments []segment, seq uint64) segment {
	i, exact := slices.BinarySearch(segments, segment(seq))
	if !exact && i > 0 {
		i--
	}
	return segments[i]
}
