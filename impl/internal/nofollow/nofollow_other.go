//go:build !linux

package nofollow

import (
	"errors"
	"io/fs"
	"os"
)

func (t *Tree) openAtOnce(string) (*os.File, error) { return nil, errors.ErrUnsupported }

// IsReal reports whether one quick look shows that the absolute path exists and
// is its own real path. Only Linux has such a look.
func IsReal(string) bool { return false }

// IsAt reports whether the clean absolute path has no link in it and names file.
func IsAt(native string, file fs.FileInfo) bool { return isAtStepwise(native, file) }
