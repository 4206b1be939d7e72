package relayloop

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"
)

// A proof starts package variables at their initial values, so it would say
// nothing of a core that kept state in one, or in a package that it imports.
func TestCoreHasNoPackageState(t *testing.T) {
	pkg, err := build.ImportDir("../../impl/relay/core", 0)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(pkg.Imports, []string{"math"}) || len(pkg.IgnoredGoFiles) > 0 {
		t.Errorf("the core imports %q, and has the files %q for other targets", pkg.Imports, pkg.IgnoredGoFiles)
	}
	files := token.NewFileSet()
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(pkg.Dir, name), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if d, ok := decl.(*ast.GenDecl); ok && d.Tok == token.VAR {
				t.Errorf("%s: a package variable; keep state in the Table, where the proofs draw it", files.Position(d.Pos()))
			}
		}
	}
}
