// Package lower translates go/ssa into the IR.
//
// A program holds what its entry can reach and no more: a function once it is
// named, a method once its type is put into an interface and the method is invoked,
// an initialiser once a variable that it may change is named. Everything is numbered
// in the order in which it is met, so the same source gives the same bytes.
//
// What the IR cannot say exactly as compiled Go does it becomes an unsupported
// instruction at the place where it would run.
package lower

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"runtime/debug"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
)

// Harness lowers h. If w is a mutant that does not compile, the error is a [*load.CompileError].
func Harness(w *load.Workspace, h load.Harness) (*ir.Program, error) {
	image, err := w.Image(h)
	if err != nil {
		return nil, err
	}
	harness := image.Roots[0].Func(h.Name)
	if harness == nil {
		return nil, fmt.Errorf("%s no longer declares the harness %s", h.Package, h.Name)
	}
	return lower(image, h.Package, harness, nil)
}

// Main lowers a program that is one file and imports nothing. Its entry runs all initialisers and then main.
func Main(name string, text []byte) (*ir.Program, error) {
	image, err := load.File(name, text)
	if err != nil {
		return nil, err
	}
	main := image.Roots[0].Func("main")
	if main == nil {
		return nil, errors.New(name + " has no function main")
	}
	return lower(image, "main", main, image.Steps)
}

// findings are what is known only once a program is lowered, and changes how it must be.
type findings struct {
	recovers bool
	// A step that cannot finish would make every path unknown. Without it, only the
	// paths that use its variables are.
	lost map[*load.Step]string // why
}

// lower lowers root until there are no new findings. The given steps run whether needed or not.
func lower(image *load.Image, importPath string, root *ssa.Function, always []*load.Step) (program *ir.Program, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("a fault in the checker while lowering %s: %v\n%s", root.Name(), failure, debug.Stack())
		}
	}()
	known := findings{lost: map[*load.Step]string{}}
	for {
		l := newLowerer(image, known)
		for _, step := range always {
			l.needStep(step)
		}
		l.lowerEntry(importPath, root)
		if lostMore := always == nil && l.loseDoomedSteps(); !lostMore && l.recovers == known.recovers {
			return l.program, nil
		}
		known = l.findings
	}
}

// A lowerer builds one program.
type lowerer struct {
	findings
	image   *load.Image
	program *ir.Program
	queue   []func() // the bodies still to be lowered

	funcs    map[*ssa.Function]*ir.Func
	byName   map[string]*ir.Func
	standard map[*ir.Func]bool
	files    map[string]int
	globals  map[*ssa.Global]int

	names   namer
	typeIDs typeutil.Map
	boxed   []*dynamicType
	invoked []invocation

	touching map[*ssa.Global][]*load.Step
	needed   map[*load.Step]bool

	switches []typeSwitch
}

func newLowerer(image *load.Image, known findings) *lowerer {
	l := &lowerer{
		image: image, program: &ir.Program{Version: ir.Version}, findings: known,
		funcs: map[*ssa.Function]*ir.Func{}, byName: map[string]*ir.Func{}, standard: map[*ir.Func]bool{},
		files: map[string]int{}, globals: map[*ssa.Global]int{},
		touching: map[*ssa.Global][]*load.Step{}, needed: map[*load.Step]bool{},
	}
	for _, step := range image.Steps {
		for _, global := range step.Touches {
			l.touching[global] = append(l.touching[global], step)
		}
	}
	l.program.RuntimeError = l.typeID(l.supportType("RuntimeError"))
	l.noteBoxed(l.supportType("RuntimeError"))
	return l
}

func (l *lowerer) supportType(name string) types.Type { return l.image.Support.Type(name).Type() }

func (l *lowerer) lowerEntry(importPath string, root *ssa.Function) {
	entry := l.newBody(l.newFunc("entry", root.Pos()))
	l.program.Package, l.program.Harness, l.program.Entry = importPath, root.Name(), entry.out.Name
	callee := l.function(root)
	l.drain()
	l.lowerTypeSwitches()
	entry.attempt(func() {
		for _, step := range l.image.Steps {
			if l.needed[step] {
				entry.do(ir.Instr{Op: ir.OpCall, Text: l.function(step.Func).Name})
			}
		}
		var args []ir.Reg
		for _, p := range root.Params {
			args = append(args, entry.op(ir.OpAlloc, p.Type()))
		}
		entry.do(ir.Instr{Op: ir.OpCall, Text: callee.Name, Args: args})
		entry.do(ir.Instr{Op: ir.OpReturn})
	})
}

func (l *lowerer) drain() {
	for len(l.queue) > 0 {
		next := l.queue[0]
		l.queue = l.queue[1:]
		next()
	}
}

// newFunc adds an empty function, with a number after its name if that is taken.
func (l *lowerer) newFunc(name string, pos token.Pos) *ir.Func {
	f := &ir.Func{Name: name, Pos: l.position(pos)}
	for n := 2; l.byName[f.Name] != nil; n++ {
		f.Name = fmt.Sprintf("%s#%d", name, n)
	}
	l.byName[f.Name], l.standard[f] = f, l.image.IsStandard(pos)
	l.program.Funcs = append(l.program.Funcs, f)
	return f
}

// function returns the counterpart of fn, whose body may not be lowered yet.
func (l *lowerer) function(fn *ssa.Function) *ir.Func {
	if l.funcs[fn] == nil {
		pos := fn.Pos()
		if packageOf(fn) == load.ProvePath {
			pos = token.NoPos
		}
		out := l.newFunc(l.names.function(fn), pos)
		l.funcs[fn] = out
		l.queue = append(l.queue, func() { l.newBody(out).lowerFunction(fn) })
	}
	return l.funcs[fn]
}

// packageOf returns the import path of the package that declares fn, or the method that fn wraps.
func packageOf(fn *ssa.Function) string {
	if object := fn.Object(); object != nil && object.Pkg() != nil {
		return object.Pkg().Path()
	}
	return ""
}

func (l *lowerer) position(pos token.Pos) ir.Pos {
	file, line := l.image.Position(pos)
	if line == 0 {
		return ir.Pos{}
	}
	index, seen := l.files[file]
	if !seen {
		index = len(l.program.Files)
		l.files[file], l.program.Files = index, append(l.program.Files, file)
	}
	return ir.Pos{File: index, Line: line}
}
