package load

import (
	"bytes"
	"go/ast"
	"go/parser"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"
)

// An origin says where a file comes from.
type origin struct {
	name     string // in the IR: import path and base name
	path     string // on disk
	module   Module
	main     bool
	standard bool
	outside  bool
	model    bool // its declarations take the place of those of the same name
}

// A file is read and parsed when it is first needed, and never changes after that.
type file struct {
	origin
	text   func() ([]byte, error)
	parsed func() (*parsedFile, error)
}

type parsedFile struct {
	*file
	syntax *ast.File
	decls  []*decl
}

func (g *graph) newFile(from origin, read func() ([]byte, error)) *file {
	f := &file{origin: from, text: sync.OnceValues(read)}
	f.parsed = sync.OnceValues(func() (*parsedFile, error) {
		text, err := f.text()
		if err != nil {
			return nil, err
		}
		mode := parser.SkipObjectResolution
		if slices.ContainsFunc(directives, func(directive string) bool { return bytes.Contains(text, []byte(directive)) }) {
			mode |= parser.ParseComments
		}
		syntax, err := parser.ParseFile(g.fset, f.name, text, mode)
		if err != nil {
			return nil, err
		}
		decls := declarations(f, syntax)
		markDirectives(syntax, decls)
		return &parsedFile{f, syntax, decls}, nil
	})
	return f
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// An index finds the declarations of one package.
type index struct {
	files   []*parsedFile
	decls   []*decl            // in order, without those that models replace
	byName  map[string]*decl   // all but methods, init functions and blanks
	methods map[string][]*decl // by the name of the receiver's type
}

func newIndex(files []*file) (*index, error) {
	x := &index{files: make([]*parsedFile, len(files)), byName: map[string]*decl{}, methods: map[string][]*decl{}}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		group.Go(func() (err error) { x.files[i], err = f.parsed(); return err })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	modelled := map[string]bool{}
	for _, f := range x.files {
		for _, d := range f.decls {
			if f.model {
				modelled[d.key()] = true
			}
			x.decls = append(x.decls, d)
		}
	}
	x.decls = slices.DeleteFunc(x.decls, func(d *decl) bool {
		return !d.file.model && (modelled[d.key()] || modelled[d.receiver])
	})
	for _, d := range x.decls {
		for _, name := range d.names {
			if d.receiver == "" && name != "_" && name != "init" {
				x.byName[name] = d
			}
		}
	}
	for _, d := range x.decls {
		if d.receiver != "" {
			owner := x.unalias(d.receiver)
			x.methods[owner] = append(x.methods[owner], d)
		}
	}
	return x, nil
}

// unalias returns the name of the type that a method declared on name belongs to.
func (x *index) unalias(name string) string {
	for range x.decls { // a bound, since a mutant's aliases may form a cycle
		d := x.byName[name]
		if d == nil || d.typeSpec == nil || !d.typeSpec.Assign.IsValid() {
			break
		}
		name = typeName(d.typeSpec.Type)
	}
	return name
}
