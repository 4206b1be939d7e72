package load

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/checkrelay/checkrelay/internal/lower/model"
)

// A unit is a package as the go command compiles it. A package that has tests is
// several units with one path.
type unit struct {
	path, name string
	files      []*file // models last
	imports    map[string]*unit
	goVersion  string // "" is the newest
	standard   bool
	outside    bool // see [isOutside]
	assembly   bool

	index   func() (*index, error)
	checked sync.Map // by what was kept: see [builder.check]
}

func (g *graph) addUnit(u *unit) {
	u.outside = isOutside(u.path, u.standard)
	u.index = sync.OnceValues(func() (*index, error) { return newIndex(u.files) })
	g.units = append(g.units, u)
}

// addSupport adds the packages that the lowering and the models call.
func (g *graph) addSupport() {
	for _, importPath := range []string{model.SupportPath, model.IntrinsicPath} {
		name := path.Base(importPath)
		u := &unit{path: importPath, name: name, standard: true, files: g.modelFiles(name)}
		g.addUnit(u)
		g.byPath[importPath] = u
	}
}

func (g *graph) modelFiles(folder string) []*file {
	entries, _ := fs.ReadDir(model.Files, folder) // most packages have no model
	var files []*file
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			continue
		}
		from := origin{name: path.Join("checkrelay", name), standard: true, model: true}
		if folder == path.Base(model.IntrinsicPath) {
			from.model, from.outside = false, true
		}
		files = append(files, g.addFile(from, func() ([]byte, error) { return fs.ReadFile(model.Files, name) }))
	}
	return files
}

func (g *graph) addFile(from origin, read func() ([]byte, error)) *file {
	if g.files[from.name] == nil {
		g.files[from.name] = g.newFile(from, read)
	}
	return g.files[from.name]
}

// addListed adds the listed packages and their imports, and returns the former.
func (g *graph) addListed(listed []*packages.Package) map[*packages.Package]*unit {
	units := map[*packages.Package]*unit{}
	for pkg := range packages.Postorder(listed) {
		u := g.newUnit(pkg)
		for importPath, imported := range pkg.Imports {
			u.imports[importPath] = units[imported]
		}
		units[pkg] = u
		if pkg.ForTest == "" && g.byPath[u.path] == nil {
			g.byPath[u.path] = u
		}
	}
	maps.DeleteFunc(units, func(pkg *packages.Package, _ *unit) bool { return !slices.Contains(listed, pkg) })
	return units
}

func (g *graph) newUnit(pkg *packages.Package) *unit {
	host, _, _ := strings.Cut(pkg.PkgPath, "/")
	u := &unit{
		path: pkg.PkgPath, name: pkg.Name, imports: map[string]*unit{},
		standard: pkg.Module == nil && !strings.Contains(host, ".") && !strings.HasPrefix(host, "command-line-arguments"),
		assembly: slices.ContainsFunc(pkg.OtherFiles, func(name string) bool { return filepath.Ext(name) == ".s" }),
	}
	g.addUnit(u)
	from := origin{standard: u.standard, outside: u.outside}
	if m := pkg.Module; m != nil {
		from.module, from.main = Module{m.Path, m.Dir}, m.Main
		u.goVersion = "go" + cmp.Or(m.GoVersion, "1.16") // the go command's default
	}
	for _, filePath := range pkg.GoFiles {
		from.name, from.path = folderPath(pkg)+"/"+filepath.Base(filePath), filePath
		u.files = append(u.files, g.addFile(from, func() ([]byte, error) { return os.ReadFile(filePath) }))
	}
	// The compiler initialises a package's files in the order of their names.
	slices.SortFunc(u.files, func(a, b *file) int { return cmp.Compare(a.name, b.name) })
	if u.standard {
		u.files = append(u.files, g.modelFiles(path.Join(model.StandardFolder, u.path))...)
	}
	return u
}

// folderPath returns the import path of pkg's folder, which an external test package shares.
func folderPath(pkg *packages.Package) string {
	if pkg.PkgPath == pkg.ForTest+"_test" {
		return pkg.ForTest
	}
	return pkg.PkgPath
}

// imported returns the package that u means by importPath, or nil. A model or a
// mutant may import a package that u's own files do not.
func (g *graph) imported(u *unit, importPath string) *unit {
	return cmp.Or(u.imports[importPath], g.byPath[importPath])
}

func (w *Workspace) isChanged(u *unit) bool {
	return len(w.replaced) > 0 && slices.ContainsFunc(u.files, func(f *file) bool { return w.replaced[f.name] != nil })
}

func (w *Workspace) index(u *unit) (*index, error) {
	if !w.isChanged(u) {
		return u.index()
	}
	return once(w.indexes, u, func() (*index, error) {
		files := make([]*file, len(u.files))
		for i, f := range u.files {
			files[i] = w.file(f.name)
		}
		return newIndex(files)
	})
}

// linked returns the roots and all that they import, in Go's order of
// initialisation: again and again, the first by path whose imports are all done.
func linked(roots []*unit) []*unit {
	waiting, importers := map[*unit]int{}, map[*unit][]*unit{}
	var ready, order []*unit
	var visit func(u *unit)
	visit = func(u *unit) {
		if _, seen := waiting[u]; seen {
			return
		}
		if waiting[u] = len(u.imports); len(u.imports) == 0 {
			ready = append(ready, u)
		}
		for _, imported := range u.imports {
			importers[imported] = append(importers[imported], u)
			visit(imported)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	for len(ready) > 0 {
		first := slices.MinFunc(ready, func(a, b *unit) int { return cmp.Compare(a.path, b.path) })
		ready = slices.DeleteFunc(ready, func(u *unit) bool { return u == first })
		order = append(order, first)
		for _, importer := range importers[first] {
			if waiting[importer]--; waiting[importer] == 0 {
				ready = append(ready, importer)
			}
		}
	}
	return order
}
