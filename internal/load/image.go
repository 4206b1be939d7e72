package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/lower/model"
)

// An Image is the built code that some roots can reach. It is safe for concurrent use.
type Image struct {
	Program *ssa.Program
	Roots   []*ssa.Package
	Support *ssa.Package
	Steps   []*Step // in the order in which Go runs them
	Sizes   types.Sizes

	// FusesFloats means that the compiler may compute x*y + z with one rounding.
	FusesFloats bool

	workspace *Workspace
	missing   map[ast.Node]string
	unknown   map[*ssa.Global]string
	hidden    map[token.Pos]bool

	boundThrough map[token.Pos]*types.TypeParam
}

// Missing says why the body of fn is not its real one, or returns "".
func (im *Image) Missing(fn *ssa.Function) string { return im.missing[fn.Syntax()] }

// Unknown says why the starting value of a variable cannot be known, or returns "".
func (im *Image) Unknown(global *ssa.Global) string { return im.unknown[global] }

// MayBeHidden reports whether a method is marked go:nointerface.
func (im *Image) MayBeHidden(method types.Object) bool { return im.hidden[method.Pos()] }

// Position returns the file, as the IR names it, and the line of pos, whatever //line comments say.
func (im *Image) Position(pos token.Pos) (file string, line int) {
	position := im.Program.Fset.PositionFor(pos, false)
	return position.Filename, position.Line
}

// IsStandard reports whether pos is in the standard library or in a model.
func (im *Image) IsStandard(pos token.Pos) bool {
	f := im.Program.Fset.File(pos)
	return f != nil && im.workspace.file(f.Name()).standard
}

// Image returns the code of h and of the other harnesses in its package, which is the one root.
func (w *Workspace) Image(h Harness) (*Image, error) {
	root := w.roots[h]
	if root == nil {
		return nil, fmt.Errorf("%s.%s is not a harness that was loaded", h.Package, h.Name)
	}
	return once(w.images, root, func() (*Image, error) {
		r := w.newReach(root)
		r.keepAll(root, executed, (*decl).isHarness)
		for _, u := range r.linked {
			if w.isChanged(u) {
				r.keepAll(u, checked, func(d *decl) bool { return !d.file.isTest() || w.replaced[d.file.name] != nil })
			}
		}
		return r.build(root)
	})
}

// Whole returns all the code of the packages with the given import paths, without
// their tests. They are its roots, in order.
func (w *Workspace) Whole(importPaths ...string) (*Image, error) {
	var roots []*unit
	for _, importPath := range importPaths {
		u := w.byPath[importPath]
		if u == nil {
			return nil, fmt.Errorf("the package %s was not loaded: it does not exist, or nothing that is being checked imports it", importPath)
		}
		roots = append(roots, u)
	}
	r := w.newReach(roots...)
	for _, u := range roots {
		r.keepAll(u, executed, everything)
	}
	return r.build(roots...)
}

var standalone = sync.OnceValues(func() (*Workspace, error) {
	return newWorkspace(environment{GOARCH: runtime.GOARCH})
})

// File returns the code of a program that is one file and imports nothing, for
// this machine's architecture. It does not run the go command.
func File(name string, text []byte) (*Image, error) {
	w, err := standalone()
	if err != nil {
		return nil, err
	}
	f := w.newFile(origin{name: "main/" + filepath.Base(name)}, func() ([]byte, error) { return text, nil })
	if w, err = w.with(f); err != nil {
		return nil, err
	}
	root := &unit{path: "main", name: "main", files: []*file{f}}
	r := w.newReach(root)
	r.keepAll(root, executed, everything)
	return r.build(root)
}

// checkAll type-checks the roots and every package of which something is kept.
func (r *reach) checkAll(roots ...*unit) (*builder, error) {
	r.follow()
	kept := map[*unit]bool{}
	for m := range r.needs {
		kept[m.unit] = true
	}
	byPath := func(a, b *unit) int { return cmp.Compare(a.path, b.path) }
	b := &builder{reach: r, typed: map[*unit]*typed{}}
	for _, u := range append(slices.SortedFunc(maps.Keys(kept), byPath), roots...) {
		if _, err := b.check(u); err != nil || r.err != nil {
			return nil, cmp.Or(r.err, err)
		}
	}
	return b, nil
}

func (r *reach) build(roots ...*unit) (im *Image, err error) {
	support := r.byPath[model.SupportPath]
	r.keepAll(support, executed, everything)
	b, err := r.checkAll(roots...)
	if err != nil {
		return nil, err
	}
	defer func() {
		if failure := recover(); failure != nil {
			im, err = nil, fmt.Errorf("go/ssa failed on %s: %v", roots[0].path, failure)
		}
	}()
	im = &Image{
		Program: ssa.NewProgram(r.fset, ssa.InstantiateGenerics|ssa.BareInits|ssa.BuildSerially),
		Sizes:   r.sizes, FusesFloats: r.fusesFloats,
		workspace: r.Workspace, missing: map[ast.Node]string{}, unknown: map[*ssa.Global]string{}, hidden: map[token.Pos]bool{},
		boundThrough: map[token.Pos]*types.TypeParam{},
	}
	for m := range r.needs {
		if m.function != nil && m.directive != "" {
			im.hidden[m.function.Name.Pos()] = true
		}
	}
	for _, u := range b.order {
		t := b.typed[u]
		im.Program.CreatePackage(t.pkg, t.files, t.info, false)
		maps.Copy(im.missing, t.missing)
		im.noteBoundReceivers(t)
	}
	im.Program.Build()
	for _, u := range roots {
		im.Roots = append(im.Roots, im.Program.Package(b.typed[u].pkg))
	}
	im.Support = im.Program.Package(b.typed[support].pkg)
	b.addSteps(im)
	return im, nil
}
