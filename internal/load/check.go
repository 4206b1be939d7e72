package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A typed is the kept part of a unit, type-checked. It never changes, so images share it.
type typed struct {
	pkg     *types.Package
	files   []*ast.File
	info    *types.Info
	missing map[ast.Node]string // why a function has a stub for a body
	steps   []typedStep
	private bool // it depends on a replaced file, and is in no cache
}

// A builder type-checks what a reach has kept.
type builder struct {
	*reach
	typed map[*unit]*typed
	order []*unit // imports first
}

// check returns u type-checked. The result is cached under what was kept of u and of its imports.
func (b *builder) check(u *unit) (*typed, error) {
	if t, seen := b.typed[u]; seen {
		if t == nil {
			return nil, &CompileError{[]string{"an import cycle through " + u.path}}
		}
		return t, nil
	}
	b.typed[u] = nil
	c := &checker{builder: b, unit: u, needs: map[*decl]need{}, imports: map[string]*types.Package{}, broken: map[*decl]string{}}
	var key []byte
	for _, d := range b.indexOf(u).decls {
		n := b.needs[member{u, d}]
		if key = append(key, byte(n)); n != dropped {
			c.needs[d] = n
		}
	}
	c.strict = b.isChanged(u)
	for _, f := range b.indexOf(u).files {
		for _, spec := range c.usedImports(f) {
			imported := b.imported(u, importPath(spec))
			if imported == nil || importPath(spec) == "unsafe" {
				continue
			}
			t, err := b.check(imported)
			if err != nil {
				return nil, err
			}
			c.imports[importPath(spec)], c.strict = t.pkg, c.strict || t.private
			key = fmt.Appendf(key, "%p", t)
		}
	}
	var t *typed
	var err error
	if c.strict {
		t, err = c.run()
	} else {
		t, err = once(&u.checked, string(key), c.run)
	}
	b.typed[u], b.order = t, append(b.order, u)
	return t, err
}

// A checker type-checks one unit.
type checker struct {
	*builder
	unit    *unit
	needs   map[*decl]need
	imports map[string]*types.Package

	// The compiler has accepted all code but a replaced file and its importers, for
	// which strict is set. An error elsewhere means that a declaration needs what is
	// not there, such as package C: it is noted in broken and left out.
	strict bool
	broken map[*decl]string
}

func (c *checker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := c.imports[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("no package that was loaded imports it")
}

func (c *checker) run() (*typed, error) {
	for {
		t, failures := c.attempt()
		if len(failures) == 0 {
			c.addSteps(t)
			skipUnevaluatedRanges(t)
			return t, nil
		}
		if !c.leaveOut(failures) {
			var messages []string
			for _, failure := range failures {
				messages = append(messages, failure.Error())
			}
			return nil, &CompileError{messages}
		}
	}
}

func (c *checker) attempt() (*typed, []types.Error) {
	t := &typed{missing: map[ast.Node]string{}, private: c.strict, info: &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}}
	for _, f := range c.indexOf(c.unit).files {
		if trimmed := c.trim(f, t); len(trimmed.Decls) > 0 {
			t.files = append(t.files, trimmed)
		}
	}
	var failures []types.Error
	config := types.Config{Importer: c, Sizes: c.sizes, GoVersion: c.unit.goVersion, Error: func(err error) {
		failure, _ := errors.AsType[types.Error](err)
		unused := failure.Soft && strings.Contains(failure.Msg, " imported ") && strings.HasSuffix(failure.Msg, "not used")
		if !unused || c.replaced[c.fset.File(failure.Pos).Name()] != nil {
			failures = append(failures, failure)
		}
	}}
	t.pkg = types.NewPackage(c.unit.path, c.unit.name)
	_ = types.NewChecker(&config, c.fset, t.pkg, t.info).Files(t.files) // config.Error has seen them all
	if len(failures) == 0 {
		failures = c.wrongLayouts(t)
	}
	return t, failures
}

// leaveOut drops the bodies, or else the declarations, that hold the failures, and
// reports whether that is allowed and changed anything.
func (c *checker) leaveOut(failures []types.Error) bool {
	cgo := slices.ContainsFunc(c.indexOf(c.unit).files, func(f *parsedFile) bool {
		return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
	})
	changed := false
	for _, failure := range failures {
		holds := func(node ast.Node) bool { return node.Pos() <= failure.Pos && failure.Pos < node.End() }
		for d := range c.needs {
			if !holds(d.node()) {
				continue
			}
			if c.strict && failure.Msg != wrongLayout && (!cgo || c.replaced[d.file.name] != nil && failure.Msg != "undefined: C") {
				return false
			}
			changed = true
			switch {
			case d.function == nil || d.function.Body == nil || !holds(d.function.Body):
				delete(c.needs, d)
			case cgo:
				c.broken[d] = "it uses cgo"
			default:
				c.broken[d] = cmp.Or(c.broken[d], "it needs what the checker leaves out: "+failure.Msg)
			}
		}
	}
	return changed
}

// usedImports returns the imports of f that its kept declarations may use. A
// replaced file keeps them all, since an unused one is an error that counts.
func (c *checker) usedImports(f *parsedFile) []*ast.ImportSpec {
	qualifiers := map[string]bool{}
	for _, d := range f.decls {
		if c.needs[d] >= declared {
			for n := range d.head().names {
				qualifiers[n.qualifier] = true
			}
		}
		if c.needs[d] >= checked {
			for n := range d.body().names {
				qualifiers[n.qualifier] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(f.syntax.Imports), func(spec *ast.ImportSpec) bool {
		u, qualifier := c.importOf(c.unit, spec)
		if c.replaced[f.name] != nil || importPath(spec) == "unsafe" {
			return importPath(spec) == "C"
		}
		return u == nil || !qualifiers[qualifier] || qualifier == "_"
	})
}

// trim returns a copy of f that has only what is kept.
func (c *checker) trim(f *parsedFile, t *typed) *ast.File {
	trimmed := *f.syntax
	trimmed.Decls, trimmed.Imports = nil, c.usedImports(f)
	add := func(tok token.Token, spec ast.Spec) {
		trimmed.Decls = append(trimmed.Decls, &ast.GenDecl{TokPos: spec.Pos(), Tok: tok, Specs: []ast.Spec{spec}})
	}
	for _, spec := range trimmed.Imports {
		add(token.IMPORT, spec)
	}
	for _, d := range f.decls {
		switch n := c.needs[d]; {
		case n == dropped:
		case d.constants != nil:
			trimmed.Decls = append(trimmed.Decls, d.constants)
		case d.typeSpec != nil:
			add(token.TYPE, d.typeSpec)
		case d.varSpec != nil && n == declared && d.varSpec.Type != nil:
			add(token.VAR, &ast.ValueSpec{Names: d.varSpec.Names, Type: d.varSpec.Type})
		case d.varSpec != nil:
			add(token.VAR, d.varSpec)
		default:
			trimmed.Decls = append(trimmed.Decls, c.trimFunction(d, t))
		}
	}
	return &trimmed
}

func (c *checker) trimFunction(d *decl, t *typed) *ast.FuncDecl {
	why := c.broken[d]
	switch {
	case !d.runs(c.unit):
		why = "it belongs to the outside world"
	case d.function.Body == nil:
		why = "it has no Go body: it is assembly or a go:linkname"
	case c.needs[d] == declared:
		why = "its body was not loaded"
	case why == "":
		return d.function
	}
	stub, end := *d.function, d.function.Type.End()
	forever := &ast.ForStmt{For: end, Body: &ast.BlockStmt{Lbrace: end, Rbrace: end}}
	stub.Body = &ast.BlockStmt{Lbrace: end, List: []ast.Stmt{forever}, Rbrace: end}
	t.missing[&stub] = why
	return &stub
}
