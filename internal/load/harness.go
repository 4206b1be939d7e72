package load

import (
	"cmp"
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/packages"
)

// A Harness is a top-level func ProveXxx(p *prove.P).
type Harness struct {
	Package   string // the import path of its folder
	Name      string
	Dir, File string // absolute
	Line      int
	Module    Module
}

func (w *Workspace) findHarnesses(listed map[*packages.Package]*unit) error {
	for pkg, u := range listed {
		if u.imports[ProvePath] == nil {
			continue
		}
		x, err := u.index()
		if err != nil {
			return err
		}
		for _, d := range x.decls {
			// A harness in an ordinary file is checked without the tests beside it.
			if !d.isNamedLikeHarness() || d.file.isTest() != (pkg.ForTest != "") {
				continue
			}
			h := Harness{
				Package: folderPath(pkg), Name: d.key(), Dir: filepath.Dir(d.file.path), File: d.file.path,
				Line: w.fset.PositionFor(d.function.Pos(), false).Line, Module: d.file.module,
			}
			switch {
			case d.isHarness():
				w.Harnesses, w.roots[h] = append(w.Harnesses, h), u
			case len(d.typeOfP()) > 0:
				w.NearMisses = append(w.NearMisses, h)
			}
		}
	}
	inOrder := func(a, b Harness) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File))
	}
	slices.SortFunc(w.Harnesses, inOrder)
	slices.SortFunc(w.NearMisses, inOrder)
	for i := 1; i < len(w.Harnesses); i++ {
		if a, b := w.Harnesses[i-1], w.Harnesses[i]; a.Package == b.Package && a.Name == b.Name {
			return fmt.Errorf("%s:%d and %s:%d both declare the harness %s: rename one", a.File, a.Line, b.File, b.Line, a.Name)
		}
	}
	return nil
}

func (f *file) isTest() bool { return strings.HasSuffix(f.name, "_test.go") }

func (d *decl) isHarness() bool { return d.isNamedLikeHarness() && d.takesOnly(d.typeOfP()) }

func (d *decl) isNamedLikeHarness() bool {
	rest, ok := strings.CutPrefix(d.names[0], "Prove")
	first, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(first) && d.function != nil && d.receiver == ""
}

// typeOfP returns the ways in which d's file can write *prove.P.
func (d *decl) typeOfP() (spellings []string) {
	for _, spec := range d.syntax.Imports {
		switch {
		case importPath(spec) != ProvePath:
		case spec.Name == nil:
			spellings = append(spellings, "*prove.P")
		default:
			spellings = append(spellings, "*"+strings.TrimLeft(spec.Name.Name+".P", "."))
		}
	}
	return spellings
}

// takesOnly reports whether the function d has one parameter, of one of those types, and no result.
func (d *decl) takesOnly(spellings []string) bool {
	signature := d.function.Type
	return signature.Params.NumFields() == 1 && signature.Results.NumFields() == 0 && signature.TypeParams == nil &&
		slices.Contains(spellings, types.ExprString(signature.Params.List[0].Type))
}
