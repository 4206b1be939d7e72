// Package second comes after plain by either rule.
package second

import "github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/base"

func init() { base.Ordered += "second" }
