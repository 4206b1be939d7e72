// Package eager comes after plain by Go's rule, and before it by the linker's.
package eager

import (
	"github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/base"
	"github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/words"
)

func init() { base.Contested = words.Eager }
