package load

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/lower/model"
)

// ProvePath is the import path of the package that harnesses are written with.
const ProvePath = "github.com/checkrelay/checkrelay/prove"

// outsideTrees are the parts of the standard library, each with the packages below
// it, that talk to the system or the run time, or that other packages register with.
var outsideTrees = []string{
	"crypto", "database", "debug", "embed", "encoding/gob", "encoding/json", "encoding/xml", "expvar", "flag",
	"fmt", "go", "html/template", "image", "internal", "log", "math/rand", "mime", "net", "os", "plugin",
	"reflect", "runtime", "sync", "syscall", "testing", "text/template", "unique", "vendor", "weak",
}

// insidePackages are the exceptions to outsideTrees.
var insidePackages = []string{
	"crypto/subtle", "crypto/internal/constanttime", "crypto/internal/fips140/subtle", "image/color",
	"internal/byteorder", "internal/filepathlite", "internal/goarch", "internal/goos", "internal/itoa",
	"internal/oserror", "internal/strconv", "internal/stringslite", "net/url", "sync/atomic",
}

// insideNames are the declarations of outside packages that are ordinary Go. A type brings its methods.
var insideNames = map[string][]string{
	"os":      {"IsExist", "IsNotExist", "IsPermission", "underlyingError", "underlyingErrorIs"},
	"sync":    {"OnceFunc", "OnceValue", "OnceValues"},
	"syscall": {"Errno", "errors"},
}

// isOutside reports whether a package is known by its declarations alone. Its
// functions are never run, unless a model takes their place.
func isOutside(importPath string, standard bool) bool {
	if importPath == ProvePath || importPath == model.IntrinsicPath || importPath == "pgregory.net/rapid" {
		return true
	}
	within := func(tree string) bool { return importPath == tree || strings.HasPrefix(importPath, tree+"/") }
	return standard && slices.ContainsFunc(outsideTrees, within) && !slices.Contains(insidePackages, importPath)
}

// runs reports whether the checker may execute d, a declaration of u.
func (d *decl) runs(u *unit) bool {
	if !d.file.outside || slices.Contains(insideNames[u.path], d.names[0]) || slices.Contains(insideNames[u.path], d.receiver) {
		return true
	}
	// Constants, aliases and error values lead back to packages that are inside.
	alias := d.typeSpec != nil && d.typeSpec.Assign.IsValid()
	return d.constants != nil || alias || d.isErrorValue()
}

// isErrorValue reports whether d is a variable whose value nothing can change but
// an assignment to the variable itself.
func (d *decl) isErrorValue() bool {
	if d.varSpec == nil || len(d.varSpec.Values) != 1 {
		return false
	}
	if d.file.standard {
		return strings.HasPrefix(d.names[0], "Err") || d.names[0] == "EOF"
	}
	call, ok := d.varSpec.Values[0].(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return false
	}
	callee, ok := call.Fun.(*ast.SelectorExpr)
	_, literal := call.Args[0].(*ast.BasicLit)
	if !ok || !literal || callee.Sel.Name != "New" {
		return false
	}
	pkg, ok := callee.X.(*ast.Ident)
	return ok && pkg.Name == "errors" && slices.ContainsFunc(d.syntax.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Name == nil && importPath(spec) == "errors"
	})
}

// seal removes the private fields of an outside package's struct. No code that
// runs can see them, and their types would lead on into most of the run time.
func seal(pkg string, spec *ast.TypeSpec) {
	if pkg == "prove" && spec.Name.Name == "P" {
		spec.Type = &ast.StructType{Struct: spec.Type.Pos(), Fields: &ast.FieldList{List: []*ast.Field{filler()}}}
	}
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		return
	}
	all := fields.Fields.List
	private := func(field *ast.Field) bool {
		return len(field.Names) > 0 && !slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
	}
	if slices.ContainsFunc(all, private) {
		fields.Fields.List = append(slices.DeleteFunc(all, private), filler())
	}
}

// filler keeps a sealed struct from having size zero.
func filler() *ast.Field {
	return &ast.Field{Names: []*ast.Ident{ast.NewIdent("_")}, Type: ast.NewIdent("byte")}
}

// whyUnknown says why the starting value of d, a variable of u, cannot be known, or returns "".
func (d *decl) whyUnknown(u *unit) string {
	switch {
	case !d.runs(u):
		return "it belongs to the outside world"
	case d.directive != "":
		return "it is set through " + d.directive
	case u.assembly && !u.standard && len(d.varSpec.Values) == 0:
		return "assembly may set it"
	}
	return ""
}

// directives are the comments that change what a program means.
var directives = []string{"//go:embed", "//go:linkname", "//go:nointerface"}

// markDirectives notes the variables that the compiler or the linker gives a value,
// and the methods that the compiler may hide from interfaces.
func markDirectives(syntax *ast.File, decls []*decl) {
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			words := strings.Fields(comment.Text)
			applies := func(d *decl) bool { return d.node().Pos() > comment.Pos() }
			if words[0] == "//go:linkname" {
				applies = func(d *decl) bool {
					return d.varSpec != nil && len(words) > 1 && slices.Contains(d.names, words[1]) &&
						(len(words) > 2 || len(d.varSpec.Values) == 0)
				}
			}
			if !slices.Contains(directives, words[0]) {
				continue
			}
			if i := slices.IndexFunc(decls, applies); i >= 0 {
				decls[i].directive = strings.TrimPrefix(words[0], "//")
			}
		}
	}
}
