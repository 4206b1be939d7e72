// Package cut checks the shape of the functions that a claim calls cuts: each is
// loop-free and makes at most one I/O call on any path, and nothing else in their
// packages makes one. It reads the code's structure, so a path that no input can
// take counts too, and a call that it cannot follow is a breach.
package cut

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/load"
)

// A Spec declares cuts. Packages are folders from the module's root, and functions
// are FOLDER.Func or FOLDER.Type.Method.
type Spec struct {
	Packages  []string
	IO        []string
	Functions map[string]string // by the cut's name
}

// A Report is what was found. The cuts hold if there are no breaches.
type Report struct {
	Cuts     []Cut // sorted by name
	Breaches []string
}

// A Cut is the code of one cut, with all that it calls.
type Cut struct {
	Name       string     `json:"name"`
	Function   string     `json:"function"`
	LoopFree   bool       `json:"loop_free"`
	MaxIOCalls int        `json:"max_io_calls"` // on any one path
	Functions  []Function `json:"functions"`
	IOCalls    []Call     `json:"io_calls"`
}

// A Function is one function of a cut.
type Function struct {
	Name   string  `json:"name"`
	Where  string  `json:"where"`
	Blocks [][]int `json:"blocks"` // the successors of each
}

// A Call is one I/O call.
type Call struct {
	Callee   string `json:"callee"`
	Function string `json:"function"`
	Block    int    `json:"block"`
	Where    string `json:"where"`
}

type analysis struct {
	image    *load.Image
	packages map[string]*ssa.Package // by folder
	io       map[*types.Func]string
	cuts     map[*ssa.Function]bool
	inCuts   map[*ssa.Function]bool // the cuts and all that they call
	breaches []string
}

// Check examines the cuts of a claim in h's module. A name that does not exist is an error.
func Check(w *load.Workspace, h load.Harness, spec Spec) (*Report, error) {
	var importPaths []string
	for _, folder := range spec.Packages {
		importPaths = append(importPaths, path.Join(h.Module.Path, folder))
	}
	image, err := w.Whole(importPaths...)
	if err != nil {
		return nil, err
	}
	a := &analysis{
		image: image, packages: map[string]*ssa.Package{}, io: map[*types.Func]string{},
		cuts: map[*ssa.Function]bool{}, inCuts: map[*ssa.Function]bool{},
	}
	for i, folder := range spec.Packages {
		a.packages[folder] = image.Roots[i]
	}
	for _, name := range spec.IO {
		function, err := a.lookUp(name)
		if err != nil {
			return nil, err
		}
		a.io[function] = name
	}
	var report Report
	for _, name := range slices.Sorted(maps.Keys(spec.Functions)) {
		function, err := a.lookUp(spec.Functions[name])
		if err != nil {
			return nil, err
		}
		fn := image.Program.FuncValue(function)
		if fn == nil {
			return nil, fmt.Errorf("the cut %s is a method of an interface", spec.Functions[name])
		}
		a.cuts[fn] = true
		report.Cuts = append(report.Cuts, a.examine(Cut{Name: name, Function: spec.Functions[name], LoopFree: true}, fn))
	}
	a.searchElsewhere()
	slices.Sort(a.breaches)
	report.Breaches = slices.Compact(a.breaches)
	return &report, nil
}

func (a *analysis) lookUp(name string) (*types.Func, error) {
	for folder, pkg := range a.packages {
		member, ok := strings.CutPrefix(name, folder+".")
		if !ok {
			continue
		}
		first, method, isMethod := strings.Cut(member, ".")
		object := pkg.Pkg.Scope().Lookup(first)
		if object != nil && isMethod {
			object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg.Pkg, method)
		}
		if function, ok := object.(*types.Func); ok {
			return function, nil
		}
	}
	return nil, fmt.Errorf("%s is not a function or a method in the packages of the cuts", name)
}

// ioName returns the I/O function that a call may be, or "". A method with the name and
// the signature of one counts, since another interface can hold the same value.
func (a *analysis) ioName(call *ssa.CallCommon) string {
	callee := call.Method
	if fn := call.StaticCallee(); fn != nil {
		callee, _ = fn.Object().(*types.Func)
	}
	if callee == nil {
		return ""
	}
	var names []string
	for function, name := range a.io {
		bothMethods := function.Signature().Recv() != nil && callee.Signature().Recv() != nil
		if function == callee.Origin() || bothMethods && function.Id() == callee.Id() && types.Identical(function.Type(), callee.Type()) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " or ")
}

func (a *analysis) where(pos token.Pos, fn *ssa.Function) string {
	if !pos.IsValid() {
		pos = fn.Pos()
	}
	file, line := a.image.Position(pos)
	return fmt.Sprintf("%s:%d", file, line)
}

func (a *analysis) breach(format string, args ...any) {
	a.breaches = append(a.breaches, fmt.Sprintf(format, args...))
}
