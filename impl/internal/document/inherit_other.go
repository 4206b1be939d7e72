//go:build !linux && !darwin

package document

import (
	"io/fs"
	"os"
)

// Here the new file gets the owner and the access list that its folder gives it.

func inheritOwner(*os.File, fs.FileInfo) error { return nil }

func inheritAttributes(_, _ *os.File) {}
