package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Step is one piece of a package's initialisation: an init function, or the
// initialiser of a variable.
type Step struct {
	Func    *ssa.Function // nil if it could not be built
	Touches []*ssa.Global // the variables that it may change, or change memory through
}

type typedStep struct {
	decl     *decl
	function *types.Func
}

// addSteps lists t's steps in order. go/ssa would build all initialisers as one
// function, so each is moved into a function of its own, which can be left out.
func (c *checker) addSteps(t *typed) {
	type variable struct {
		decl *decl
		name *ast.Ident
	}
	variables := map[types.Object]variable{}
	for d := range c.needs {
		if d.varSpec != nil {
			for _, name := range d.varSpec.Names {
				variables[t.info.Defs[name]] = variable{d, name}
			}
		}
	}
	for _, initializer := range t.info.InitOrder {
		first := variables[initializer.Lhs[0]]
		if c.needs[first.decl] != executed {
			continue
		}
		pos := first.name.Pos()
		assign := &ast.AssignStmt{TokPos: pos, Tok: token.ASSIGN, Rhs: []ast.Expr{initializer.Rhs}}
		for _, target := range initializer.Lhs {
			assign.Lhs = append(assign.Lhs, variables[target].name)
		}
		name := &ast.Ident{NamePos: pos, Name: "init$" + first.name.Name}
		if first.name.Name == "_" {
			name.Name += fmt.Sprint(c.fset.PositionFor(pos, false).Line)
		}
		function := types.NewFunc(pos, t.pkg, name.Name, types.NewSignatureType(nil, nil, nil, nil, nil, false))
		t.info.Defs[name] = function
		// The function joins the variable's file, whose language version it needs.
		f := t.files[slices.IndexFunc(t.files, func(f *ast.File) bool { return f.FileStart == first.decl.syntax.FileStart })]
		f.Decls = append(f.Decls, &ast.FuncDecl{
			Name: name, Type: &ast.FuncType{Func: pos, Params: &ast.FieldList{}},
			Body: &ast.BlockStmt{Lbrace: pos, List: []ast.Stmt{assign}, Rbrace: first.decl.varSpec.End()},
		})
		t.steps = append(t.steps, typedStep{first.decl, function})
	}
	t.info.InitOrder = nil
	for _, d := range c.indexOf(c.unit).decls {
		if d.isInit() && c.needs[d] == executed {
			t.steps = append(t.steps, typedStep{d, t.info.Defs[d.function.Name].(*types.Func)})
		}
	}
}

// addSteps records what is known of each variable and puts the steps in order.
func (b *builder) addSteps(im *Image) {
	globals := map[member][]*ssa.Global{}
	for m, n := range b.needs {
		t := b.typed[m.unit]
		if m.varSpec == nil || t == nil {
			continue
		}
		why := m.whyUnknown(m.unit)
		if why == "" && n != executed {
			why = "its initialiser was not loaded"
		}
		for _, name := range m.names {
			if global := im.Program.Package(t.pkg).Var(name); global != nil {
				globals[m], im.unknown[global] = append(globals[m], global), why
			}
		}
	}
	contest := newContest()
	// Packages that only models or a mutant import come first.
	order := slices.DeleteFunc(slices.Clone(b.order), func(u *unit) bool { return slices.Contains(b.linked, u) })
	for _, u := range append(order, b.linked...) {
		if b.typed[u] == nil {
			continue
		}
		add := func(d *decl, function *ssa.Function) {
			step, touched := &Step{Func: function}, []member{{u, d}}
			if d.hasEffects() {
				touched = b.touchedBy(member{u, d})
			}
			for _, v := range touched {
				step.Touches = append(step.Touches, globals[v]...)
				if len(globals[v]) == 0 || v.unit.standard {
					continue
				}
				if rival := contest.rival(v, u); rival != nil {
					for _, global := range globals[v] {
						im.unknown[global] = fmt.Sprintf("the initialisation of both %s and %s may change it, in an order that is up to the linker", rival.path, u.path)
					}
				}
			}
			im.Steps = append(im.Steps, step)
		}
		built := map[*decl]bool{}
		for _, step := range b.typed[u].steps {
			built[step.decl] = true
			add(step.decl, im.Program.FuncValue(step.function))
		}
		for _, d := range b.indexOf(u).decls {
			if !built[d] && b.needs[member{u, d}] == executed && d.hasEffects() && (d.varSpec == nil || len(d.varSpec.Values) > 0) {
				add(d, nil)
			}
		}
	}
}
