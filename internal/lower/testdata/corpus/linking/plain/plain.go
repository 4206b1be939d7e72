// Package plain comes before second by either rule.
package plain

import "github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/linking/base"

func init() { base.Contested = "plain" }
func init() { base.Ordered += "plain" }
