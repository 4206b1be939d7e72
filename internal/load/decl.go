package load

import (
	"go/ast"
	"go/token"
	"sync"
)

// A decl is the smallest piece of a file that can be kept or dropped by itself.
// Exactly one of function, typeSpec, varSpec and constants is set.
type decl struct {
	file     *file
	syntax   *ast.File
	names    []string
	receiver string

	function  *ast.FuncDecl
	typeSpec  *ast.TypeSpec
	varSpec   *ast.ValueSpec
	constants *ast.GenDecl // a whole group, because of iota

	directive string // one of directives, without its slashes

	// head is what giving the declaration a type needs, and body is the rest.
	head, body func() *mentions
}

func declarations(f *file, syntax *ast.File) []*decl {
	var decls []*decl
	add := func(d *decl, names []*ast.Ident, head, body []ast.Node) {
		d.file, d.syntax = f, syntax
		for _, name := range names {
			d.names = append(d.names, name.Name)
		}
		d.head = sync.OnceValue(func() *mentions { return mentionsIn(head) })
		d.body = sync.OnceValue(func() *mentions { return mentionsIn(body) })
		decls = append(decls, d)
	}
	for _, node := range syntax.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			d, head := &decl{function: node}, []ast.Node{node.Type}
			if node.Recv.NumFields() > 0 {
				d.receiver, head = typeName(node.Recv.List[0].Type), append(head, node.Recv)
			}
			var body []ast.Node
			if node.Body != nil {
				body = append(body, node.Body)
			}
			add(d, []*ast.Ident{node.Name}, head, body)
		case *ast.GenDecl:
			var constants []*ast.Ident
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					if f.outside {
						seal(syntax.Name.Name, spec)
					}
					add(&decl{typeSpec: spec}, []*ast.Ident{spec.Name}, []ast.Node{spec}, nil)
				case *ast.ValueSpec:
					if node.Tok == token.CONST {
						constants = append(constants, spec.Names...)
					} else {
						head, body := splitVariable(spec)
						add(&decl{varSpec: spec}, spec.Names, head, body)
					}
				}
			}
			if len(constants) > 0 {
				add(&decl{constants: node}, constants, []ast.Node{node}, nil)
			}
		}
	}
	return decls
}

func splitVariable(spec *ast.ValueSpec) (head, body []ast.Node) {
	var values []ast.Node
	for _, value := range spec.Values {
		values = append(values, value)
	}
	if spec.Type == nil {
		return values, nil
	}
	return []ast.Node{spec.Type}, values
}

// typeName returns the T of a type such as *T[K].
func typeName(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.IndexExpr:
		return typeName(expr.X)
	case *ast.IndexListExpr:
		return typeName(expr.X)
	}
	return "?"
}

// key is "Name" or "Type.Method".
func (d *decl) key() string {
	if d.receiver != "" {
		return d.receiver + "." + d.names[0]
	}
	return d.names[0]
}

func (d *decl) node() ast.Node {
	switch {
	case d.function != nil:
		return d.function
	case d.typeSpec != nil:
		return d.typeSpec
	case d.varSpec != nil:
		return d.varSpec
	}
	return d.constants
}

func (d *decl) isInit() bool { return d.function != nil && d.key() == "init" }

// hasEffects reports whether d runs code while its package is initialised.
func (d *decl) hasEffects() bool {
	return d.isInit() || d.varSpec != nil && (d.head().calls || d.body().calls)
}

// A name is "qualifier.name" or, with no qualifier, an identifier.
type name struct{ qualifier, name string }

// mentions are the names in a piece of syntax. Scopes are ignored, so a local
// variable may pass for a declaration of the package or for an import.
type mentions struct {
	names    map[name]bool // true if it is assigned to, or its address is taken
	selected map[string]bool
	calls    bool
}

func mentionsIn(nodes []ast.Node) *mentions {
	m := &mentions{names: map[name]bool{}, selected: map[string]bool{}}
	for _, node := range nodes {
		ast.Inspect(node, m.visit)
	}
	return m
}

func (m *mentions) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.Ident:
		m.add(node, false)
	case *ast.SelectorExpr:
		m.selected[node.Sel.Name] = true
		m.add(node, false)
		ast.Inspect(node.X, m.visit)
		return false
	case *ast.Field:
		ast.Inspect(node.Type, m.visit)
		return false
	case *ast.CallExpr:
		m.calls = true
	case *ast.AssignStmt:
		for _, target := range node.Lhs {
			m.add(target, true)
		}
	case *ast.RangeStmt:
		m.add(node.Key, true)
		m.add(node.Value, true)
	case *ast.UnaryExpr:
		m.add(node.X, node.Op == token.AND)
	}
	return true
}

func (m *mentions) add(expr ast.Expr, assigned bool) {
	var n name
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		n = name{"", expr.Name}
	case *ast.SelectorExpr:
		qualifier, ok := expr.X.(*ast.Ident)
		if !ok {
			return
		}
		n = name{qualifier.Name, expr.Sel.Name}
	default:
		return
	}
	m.names[n] = m.names[n] || assigned
}
