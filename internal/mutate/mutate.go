// Package mutate generates small changes to Go source, of the kinds that people make by mistake.
package mutate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// A Change replaces one range of a file. It need not compile.
type Change struct {
	Kind         string // comparison, boundary, arithmetic, logic, always, never or drop
	Mistake      string
	Line, Column int
	Function     Span // the function that it is in

	start, end  int
	replacement string
}

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

// Contains reports whether a line is in s.
func (s Span) Contains(line int) bool { return s.First <= line && line <= s.Last }

// Apply returns the source that c was generated from, with c made.
func (c Change) Apply(source []byte) []byte {
	return slices.Concat(source[:c.start], []byte(c.replacement), source[c.end:])
}

var (
	negation = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL,
		token.LSS: token.GEQ, token.GEQ: token.LSS,
		token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	boundary = map[token.Token]token.Token{
		token.LSS: token.LEQ, token.LEQ: token.LSS,
		token.GTR: token.GEQ, token.GEQ: token.GTR,
	}
	connective = map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND}
	arithmetic = map[token.Token]token.Token{
		token.ADD: token.SUB, token.SUB: token.ADD,
		token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.QUO,
		token.SHL: token.SHR, token.SHR: token.SHL,
		token.AND: token.OR, token.OR: token.AND, token.XOR: token.OR, token.AND_NOT: token.AND,
		token.INC: token.DEC, token.DEC: token.INC,
		token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN,
		token.MUL_ASSIGN: token.QUO_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN, token.REM_ASSIGN: token.QUO_ASSIGN,
		token.SHL_ASSIGN: token.SHR_ASSIGN, token.SHR_ASSIGN: token.SHL_ASSIGN,
		token.AND_ASSIGN: token.OR_ASSIGN, token.OR_ASSIGN: token.AND_ASSIGN,
		token.XOR_ASSIGN: token.OR_ASSIGN, token.AND_NOT_ASSIGN: token.AND_ASSIGN,
	}
)

// Changes returns the changes to the functions of one file, in the order of the source.
func Changes(name string, source []byte) ([]Change, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	g := generator{file: fset.File(syntax.Pos()), source: source}
	for _, decl := range syntax.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.FuncDecl, *ast.FuncLit:
				g.function = Span{g.file.Line(node.Pos()), g.file.Line(node.End())}
				ast.Inspect(node, g.visit)
				return false
			}
			return true
		})
	}
	slices.SortStableFunc(g.changes, func(a, b Change) int { return cmp.Compare(a.start, b.start) })
	return g.changes, nil
}

type generator struct {
	file     *token.File
	source   []byte
	function Span
	changes  []Change
}

func (g *generator) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		g.swap("comparison", negation, n.Op, n.OpPos)
		g.swap("boundary", boundary, n.Op, n.OpPos)
		g.swap("arithmetic", arithmetic, n.Op, n.OpPos)
		g.swap("logic", connective, n.Op, n.OpPos)
	case *ast.AssignStmt:
		g.swap("arithmetic", arithmetic, n.Tok, n.TokPos)
	case *ast.IncDecStmt:
		g.swap("arithmetic", arithmetic, n.Tok, n.TokPos)
	case *ast.UnaryExpr:
		switch n.Op {
		case token.NOT:
			g.add("logic", "drops a !", n.OpPos, n.OpPos+1, "")
		case token.SUB, token.XOR:
			g.add("arithmetic", "drops a "+n.Op.String(), n.OpPos, n.OpPos+1, "")
		}
	case *ast.IfStmt:
		g.force(n.Cond)
	case *ast.SwitchStmt:
		if n.Tag == nil {
			for _, clause := range n.Body.List {
				for _, condition := range clause.(*ast.CaseClause).List {
					g.force(condition)
				}
			}
		}
	case *ast.BlockStmt:
		g.drop(n.List)
	case *ast.CaseClause:
		g.drop(n.Body)
	}
	return true
}

func (g *generator) swap(kind string, table map[token.Token]token.Token, op token.Token, at token.Pos) {
	if other, ok := table[op]; ok {
		g.add(kind, fmt.Sprintf("has %s for %s", other, op), at, at+token.Pos(len(op.String())), other.String())
	}
}

// force and drop keep the old text as dead code, so that its variables and imports stay in use.
func (g *generator) force(condition ast.Expr) {
	g.add("always", "always takes the branch", condition.Pos(), condition.End(), "true || ("+g.text(condition)+")")
	g.add("never", "never takes the branch", condition.Pos(), condition.End(), "false && ("+g.text(condition)+")")
}

func (g *generator) drop(statements []ast.Stmt) {
	for _, statement := range statements {
		if droppable(statement) {
			g.add("drop", "drops a statement", statement.Pos(), statement.End(), "if false { "+g.text(statement)+" }")
		}
	}
}

func droppable(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE && slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool {
			name, ok := target.(*ast.Ident)
			return !ok || name.Name != "_"
		})
	case *ast.BranchStmt:
		return s.Tok == token.BREAK || s.Tok == token.CONTINUE
	case *ast.IncDecStmt, *ast.ExprStmt, *ast.DeferStmt:
		return true
	}
	return false
}

func (g *generator) text(node ast.Node) string {
	return string(g.source[g.file.Offset(node.Pos()):g.file.Offset(node.End())])
}

func (g *generator) add(kind, mistake string, start, end token.Pos, replacement string) {
	at := g.file.PositionFor(start, false)
	g.changes = append(g.changes, Change{
		Kind: kind, Mistake: mistake, Line: at.Line, Column: at.Column, Function: g.function,
		start: at.Offset, end: g.file.Offset(end), replacement: replacement,
	})
}
