package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

// Open opens the regular file that landed, for reading, and returns what the
// system says of it. It follows no link, so a path swapped since it was judged is
// [fault.GateDenied]. What was absent is [fault.PathNotFound]. A pipe, a socket
// or a device is refused at once with [fault.InvalidArgs]. So is a folder, whose
// entries come from [Workspace.List]; that error also matches [ErrFolder].
//
// Open and List judge a Landing again if another Workspace or Gate made it.
func (w *Workspace) Open(at Landing) (*os.File, fs.FileInfo, error) {
	file, info, err := w.open(at)
	if err == nil && info.IsDir() {
		file.Close()
		return nil, nil, openFailure(at.address, ErrFolder)
	}
	return file, info, err
}

// ErrFolder is the cause of the error with which [Workspace.Open] refuses a folder.
var ErrFolder = errors.New("it is a folder")

func (w *Workspace) open(at Landing) (*os.File, fs.FileInfo, error) {
	if at.by != &w.Gate {
		if _, err := w.Judge(at.address); err != nil {
			return nil, nil, err
		}
	}
	if !at.present {
		return nil, nil, openFailure(at.address, fs.ErrNotExist)
	}
	for attempt := 1; ; attempt++ {
		file, info, err := w.tree.Open(cmp.Or(at.address.path, "."))
		if err != nil {
			return nil, nil, openFailure(at.address, err)
		}
		if err = w.StillJudged(at, info); err == nil {
			return file, info, nil
		}
		file.Close()
		if attempt == openAttempts {
			return nil, nil, err
		}
	}
}

// openAttempts lets a reader outlast atomic saves, which put another file at the same
// path just as a swap does. Every attempt is checked in full.
const openAttempts = 32

// StillJudged fails with [fault.GateDenied] unless the judged path still
// resolves to itself, and the file there is the one that opened describes.
func (w *Workspace) StillJudged(at Landing, opened fs.FileInfo) error {
	if !nofollow.IsAt(w.Path(at.address), opened) {
		return changed(at.address)
	}
	return nil
}

func changed(addr Address) error {
	return refuse(fault.GateDenied, Refusal{RuleChanged, addr.path},
		fmt.Sprintf("%q changed while it was being opened", addr.path), "try again")
}

func openFailure(addr Address, err error) error {
	failure := &fault.Error{Code: fault.StorageFatal, Action: "open", Cause: err,
		Subject:  fmt.Sprintf("%q: %s", cmp.Or(addr.path, "."), nofollow.Reason(err)),
		Recovery: "check the file's permissions and its disk"}
	switch {
	case errors.Is(err, nofollow.ErrLink):
		return changed(addr)
	case isMissing(err):
		failure.Code, failure.Recovery, failure.Cause = fault.PathNotFound, "check the name, or list its folder", fs.ErrNotExist
		failure.Subject = fmt.Sprintf("%q does not exist", addr.path)
	case errors.Is(err, ErrFolder), errors.As(err, new(nofollow.SpecialError)):
		failure.Code, failure.Recovery = fault.InvalidArgs, "name a regular file"
	}
	return failure
}
