package files

import (
	"context"
	"errors"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
)

// unreadable explains why a file that was opened gave no text.
func unreadable(action, path string, err error) error {
	code, recovery := fault.StorageFatal, "check the file and its disk, then try again"
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err // the pipeline knows which it was
	case errors.Is(err, grep.ErrBinary):
		code, recovery = fault.InvalidArgs, "use a command that knows its format"
	case errors.Is(err, grep.ErrUTF16):
		code, recovery = fault.InvalidArgs, "convert it to UTF-8"
	}
	return &fault.Error{Code: code, Action: action, Subject: fmt.Sprintf("%q: %s", path, reason(err)), Recovery: recovery, Cause: err}
}

// reason returns the part of err that says what is wrong.
func reason(err error) string {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure.Subject
	}
	return nofollow.Reason(err)
}
