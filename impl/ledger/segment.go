package ledger

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// maxSegmentBytes is the size that only a segment of one line may pass.
const maxSegmentBytes = 64 << 20

// A segment is one file of a ledger, known by the seq of its first line.
type segment uint64

func (s segment) name() string { return fmt.Sprintf("ledger-%020d.jsonl", uint64(s)) }

// listSegments returns a folder's segments in order. Other files are passed over.
func listSegments(folder disk.Folder) ([]segment, error) {
	names, err := folder.List()
	var segments []segment
	for _, name := range names {
		first, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, "ledger-"), ".jsonl"), 10, 64)
		if err == nil && segment(first).name() == name {
			segments = append(segments, segment(first))
		}
	}
	return segments, storageError(actionRead, err)
}
