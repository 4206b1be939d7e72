package ledger

import (
	"bytes"
	"encoding/json"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// A snapshot is the state of a fold at a position. It is only a cache: one that
// is missing, damaged or not of this history is passed over, and the fold starts
// from the first line. Its file is a line of JSON, then a line with that one's hash.
type snapshot[S any] struct {
	At    position
	State S
}

// A fold is saved once it is this many bytes of ledger past its snapshot. The
// first bounds the work of the next Open, and the second that after a crash.
const (
	snapshotLagAtClose = 128 << 10
	snapshotLagWhileUp = 8 << 20
)

func snapshotName(fold string) string { return "snapshot-" + fold + ".jsonl" }

func snapshotTrailer(body []byte) []byte {
	return []byte("\n\"" + Hash(blake3.Sum256(body)).String() + "\"\n")
}

// save is best effort, since failing to cache loses nothing.
func (s snapshot[S]) save(folder disk.Folder, fold string) {
	if body, err := json.Marshal(&s); err == nil {
		_ = folder.Replace(snapshotName(fold), append(body, snapshotTrailer(body)...), false)
	}
}

// loadSnapshot returns the zero snapshot unless there is a sound one.
func loadSnapshot[S any](folder disk.Folder, fold string) snapshot[S] {
	size, err := folder.Size(snapshotName(fold))
	if err != nil {
		return snapshot[S]{}
	}
	text := make([]byte, size)
	_, err = folder.ReadAt(snapshotName(fold), text, 0)
	body, _, _ := bytes.Cut(text, []byte{'\n'})
	var s snapshot[S]
	if err != nil || !bytes.Equal(text[len(body):], snapshotTrailer(body)) || json.Unmarshal(body, &s) != nil || !s.At.isIn(folder) {
		return snapshot[S]{}
	}
	return s
}

// isIn reports whether the line that p ends is still in its place, after as many
// bytes as there were.
func (p *position) isIn(folder disk.Folder) bool {
	segments, err := listSegments(folder)
	if err != nil || p.Length < 0 || p.Length > MaxLineBytes {
		return false
	}
	total := p.Offset
	for _, earlier := range segments {
		if earlier < p.Segment {
			size, err := folder.Size(earlier.name())
			if err != nil {
				return false
			}
			total += size
		}
	}
	text := make([]byte, p.Length+1)
	_, err = folder.ReadAt(p.Segment.name(), text, p.Offset-int64(len(text)))
	return err == nil && total == p.Total && text[p.Length] == '\n' && blake3.Sum256(text[:p.Length]) == p.Cursor.Prev
}
