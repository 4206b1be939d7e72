// Package model holds the Go source that is lowered along with a harness.
//
// Package support carries the parts of the language that the IR lacks. Each folder
// under std stands in for what the standard package of that path does with assembly,
// unsafe or reflection: a declaration there takes the place of the one with the same
// name, and a type brings its own methods. The rest of the package is its real source.
//
// Models are ordinary packages, tested against the originals. They may import only
// package intrinsic and what the original imports. Their loops make one pass and leave
// early, which suits an executor that merges paths.
package model

import "embed"

// Files holds the source of the models.
//
//go:embed support intrinsic std
var Files embed.FS

// Where the models are.
const (
	SupportPath    = "github.com/checkrelay/checkrelay/internal/lower/model/support"
	IntrinsicPath  = "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"
	StandardFolder = "std" // in Files
)

// FormattingMethods are what package fmt calls on its operands and on their parts. The
// model of fmt calls none of them, which is right only if they have no side effect.
var FormattingMethods = []string{"Error", "String", "GoString", "Format"}
