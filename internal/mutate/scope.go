package mutate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

// A Scope says which files of a module to mutate. Each entry is a file, or a
// folder with all below it, from the module's root.
type Scope struct {
	Only []string // if empty, the whole module
	Skip []string
}

const provePackage = `"github.com/checkrelay/checkrelay/prove"`

// specifications are the folders that by convention say what code should do.
var specifications = []string{"model", "models", "obligations"}

// Includes reports whether a file is in scope. Tests and files that import
// package prove never are. A specification is only if Only leads into it.
func (s Scope) Includes(file string, source []byte) bool {
	holds := func(entry string) bool { return entry == "." || strings.HasPrefix(file+"/", entry+"/") }
	if strings.HasSuffix(file, "_test.go") || slices.ContainsFunc(s.Skip, holds) || importsProve(source) {
		return false
	}
	only := s.Only
	if len(only) == 0 {
		only = []string{"."}
	}
	return slices.ContainsFunc(only, func(entry string) bool {
		below := strings.Split(path.Dir(strings.TrimPrefix(file+"/", entry+"/")), "/")
		return holds(entry) && !slices.ContainsFunc(below, func(folder string) bool { return slices.Contains(specifications, folder) })
	})
}

func importsProve(source []byte) bool {
	syntax, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	return err == nil && slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == provePackage })
}
