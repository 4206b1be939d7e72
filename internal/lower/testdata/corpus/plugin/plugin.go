// Package plugin changes other packages' variables while it is initialised.
package plugin

import (
	"io"

	"github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/registry"
)

func init() {
	registry.Register("init")
	io.ErrNoProgress = io.EOF
}

var _ = registry.Register("initialiser")
