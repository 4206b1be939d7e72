package ledger

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
)

const (
	actionVerify = "verify the ledger"
	actionRead   = "read the ledger"
	actionAppend = "append to the ledger"

	adviceRestore = "nothing was changed; restore the ledger from a good copy, or move its folder aside to start a new one"
	adviceUpgrade = "nothing was changed; read it with a newer version of this program"
)

// corrupt reports damage at the line that should have had seq.
func corrupt(seq uint64, format string, args ...any) *fault.Error {
	return fault.New(fault.CASCorrupt, actionVerify, lineSubject(seq, format, args...), adviceRestore)
}

func unsupported(seq uint64, format string, args ...any) *fault.Error {
	return fault.New(fault.LogVersionUnsupported, actionVerify, lineSubject(seq, format, args...), adviceUpgrade)
}

func lineSubject(seq uint64, format string, args ...any) string {
	return fmt.Sprintf("line %d: ", seq+1) + fmt.Sprintf(format, args...)
}

func tooLong(seq uint64) error {
	return corrupt(seq, "it is longer than the limit of %d bytes (%d MiB)", MaxLineBytes, MaxLineBytes>>20)
}

// verdictError explains the verdict on a line that should have had seq. It
// returns nil for one that accepts the line.
func verdictError(verdict chain.Verdict, l *line, seq uint64) error {
	switch verdict {
	case chain.Accepted, chain.Ignored:
		return nil
	case chain.Malformed:
		if l.Parsed {
			return corrupt(seq, `"v" is 0`)
		}
		return corrupt(seq, "%s", l.malformed)
	case chain.NewerVersion:
		return unsupported(seq, "a newer program wrote it: its format is version %d, and the newest known is %d", l.Version, chain.Version)
	case chain.WrongPrev:
		if seq == 0 {
			return corrupt(seq, `"prev" is not all zeros: this is not the ledger's first line, or it was changed`)
		}
		return corrupt(seq, `"prev" is not the hash of line %d: one of the two was changed, or lines are missing`, seq)
	case chain.WrongSeq:
		return corrupt(seq, `"seq" is %d where %d is due`, l.Seq, seq)
	case chain.UnknownKind:
		return unsupported(seq, `the kind %.80q is not known, and "ig" does not allow ignoring it`, l.kind)
	}
	return corrupt(seq, "its bytes are not in canonical form")
}

// storageError turns a failure of the disk into a fault. It keeps nil, and faults.
func storageError(action string, err error) error {
	if _, isFault := errors.AsType[*fault.Error](err); err == nil || isFault {
		return err
	}
	failure := fault.New(fault.StorageFatal, action, err.Error(), "check the disk's free space and the folder's permissions, then open the ledger again")
	if errors.Is(err, fs.ErrNotExist) && action == actionRead {
		failure.Code, failure.Recovery = fault.PathNotFound, "name the folder that holds the ledger-*.jsonl files"
	}
	failure.Cause = err
	return failure
}
