package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A syntax holds what a function's source says and go/ssa no longer does.
type syntax struct {
	colons     map[token.Pos]bool // of the entries of literals
	laterParts []ast.Expr         // the targets and values of assignments, but for the first of each
}

func syntaxOf(fn *ssa.Function) syntax {
	s := syntax{colons: map[token.Pos]bool{}}
	if fn.Syntax() == nil {
		return s
	}
	for node := range ast.Preorder(fn.Syntax()) {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			s.colons[node.Colon] = true
		case *ast.ReturnStmt:
			// Where there is a defer, the compiler has all the values before it sets a result.
			if len(node.Results) > 1 && fn.Recover == nil && fn.Signature.Results().Len() > 1 && fn.Signature.Results().At(0).Name() != "" {
				s.laterParts = append(s.laterParts, node.Results[1:]...)
			}
		case *ast.AssignStmt:
			s.laterParts = append(s.laterParts, node.Rhs[1:]...)
			for _, target := range node.Lhs[1:] {
				if !isName(target) {
					s.laterParts = append(s.laterParts, target)
				}
			}
		}
	}
	return s
}

func isName(expr ast.Expr) bool {
	_, ok := ast.Unparen(expr).(*ast.Ident)
	return ok
}

// mayFollowStore reports whether the compiler may carry out part of an assignment
// before v panics, which go/ssa does after. It inserts k before the shift in
// m[k] <<= n, and sets x before it looks at p in x, p.a[0] = 1, 2 and before it
// divides in x, y = 1, 2/n.
func (s syntax) mayFollowStore(v ssa.Value) bool {
	if operation, ok := v.(*ssa.BinOp); ok && (operation.Op == token.SHL || operation.Op == token.SHR) {
		if slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { _, ok := user.(*ssa.MapUpdate); return ok }) {
			return true
		}
	}
	storesThere := func(user ssa.Instruction) bool { store, ok := user.(*ssa.Store); return ok && store.Addr == v }
	pos := readPos(v)
	return !slices.ContainsFunc(*v.Referrers(), storesThere) && // the last step is made in its turn
		slices.ContainsFunc(s.laterParts, func(part ast.Expr) bool { return part.Pos() <= pos && pos < part.End() })
}

// checkLoopTargets refuses the body of "for i, a[i] = range f". Go finds both targets before
// it sets either, but in a range over a function the compiler sets i first.
func (b *body) checkLoopTargets(fn *ssa.Function) {
	loop, ok := fn.Syntax().(*ast.RangeStmt)
	if ok && loop.Value != nil && !isName(loop.Value) && types.ExprString(loop.Key) != "_" {
		b.refuse("a range over a function whose second target is not a plain variable")
	}
}
