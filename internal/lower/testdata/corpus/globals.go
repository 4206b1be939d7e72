package corpus

import (
	_ "embed"
	"io"
	"os"

	_ "github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/plugin"
	"github.com/checkrelay/checkrelay/internal/lower/testdata/corpus/registry"
	"github.com/checkrelay/checkrelay/prove"
)

var (
	late        = early + 1
	early       = identity(1)
	target      int
	pointer     = &target
	hook        func()
	hooked      int
	left, right = two()
)

func two() (int, int) { return late, 7 }

func init() { *pointer = 5 }
func init() { hook = func() { hooked++ } }
func init() { hook() }

func ProveInitialisers(p *prove.P)           { println(right, left, late) }
func ProveWriteThroughPointer(p *prove.P)    { println(target) }
func ProveWriteThroughFunction(p *prove.P)   { println(hooked) }
func ProveWriteToLibraryVariable(p *prove.P) { println(io.ErrNoProgress == io.EOF) }

func ProveWriteFromAnotherPackage(p *prove.P) {
	for _, name := range registry.Names() {
		println(name)
	}
}

var (
	home    = os.Getenv("HOME")
	derived = home + "/bin"
)

//go:embed embedded.txt
var embedded string

func ProveUnknownVariableNotReached(p *prove.P) {
	if identity(0) == 1 {
		println(derived, embedded, len(os.Args))
	}
	println(early)
}

func ProveUnknownVariable(p *prove.P) {
	println(derived) // unsupported: os.Getenv
}

func ProveEmbeddedVariable(p *prove.P) {
	println(embedded) // unsupported: go:embed
}

func ProveOutsideVariable(p *prove.P) {
	println(len(os.Args)) // unsupported: os.Args
}
