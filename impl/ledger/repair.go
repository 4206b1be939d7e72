package ledger

import (
	"fmt"
	"strings"

	"github.com/zeebo/blake3"
)

const actionRepair = "repair the ledger's torn tail"

// tornPrefix starts the name of each file of bytes that were cut from where the
// line with seq now starts.
func tornPrefix(seq uint64) string { return fmt.Sprintf("torn-%020d-", seq) }

// repair keeps a torn tail aside, cuts it off and says so in the ledger. It
// needs the append lock, under which a torn tail is no append in progress.
func (l *Ledger) repair() error {
	name := l.end.segment.name()
	torn := make([]byte, l.end.torn)
	if _, err := l.folder.ReadAt(name, torn, l.end.offset); err != nil {
		return storageError(actionRepair, err)
	}
	hash := blake3.Sum256(torn)
	if err := l.folder.Replace(fmt.Sprintf("%s%x.bin", tornPrefix(l.at.Cursor.Next), hash[:8]), torn, true); err != nil {
		return storageError(actionRepair, err)
	}
	if err := l.folder.Truncate(name, l.end.offset); err != nil {
		return storageError(actionRepair, err)
	}
	l.end.torn = 0
	// The cut must be durable before new bytes take the place of the old.
	if _, err := l.writeEntries(nil); err != nil {
		return err
	}
	return l.reportTornTails()
}

// reportTornTails appends a log_truncated for each tail that was cut from the
// present end. Going by the files kept aside, it also finishes a repair that was
// itself interrupted.
func (l *Ledger) reportTornTails() error {
	names, err := l.folder.List()
	if err != nil {
		return storageError(actionRepair, err)
	}
	var entries []Entry
	prefix := tornPrefix(l.at.Cursor.Next)
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		size, err := l.folder.Size(name)
		if err != nil {
			return storageError(actionRepair, err)
		}
		entries = append(entries, Entry{Who: "system", Kind: kindLogTruncated, Data: map[string]int64{"dropped_bytes": size}})
	}
	if len(entries) > 0 {
		_, err = l.writeEntries(entries)
	}
	return err
}
