package load

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// skipUnevaluatedRanges mends a fault of go/ssa. Go does not evaluate x in
// "for i := range x" if len(x) is constant, so *p does not panic there on a nil p.
// Such an x is recorded as its length, and the loop is built as one over an integer.
func skipUnevaluatedRanges(t *typed) {
	for _, f := range t.files {
		for node := range ast.Preorder(f) {
			loop, ok := node.(*ast.RangeStmt)
			if !ok || loop.Value != nil && types.ExprString(loop.Value) != "_" {
				continue
			}
			operand := t.info.Types[loop.X]
			ranged := operand.Type.Underlying()
			if pointer, ok := ranged.(*types.Pointer); ok {
				ranged = pointer.Elem().Underlying()
			}
			if array, ok := ranged.(*types.Array); ok && !callsOrReceives(t.info, loop.X) {
				operand.Type, operand.Value = types.Typ[types.Int], constant.MakeInt64(array.Len())
				t.info.Types[loop.X], t.info.Types[ast.Unparen(loop.X)] = operand, operand
			}
		}
	}
}

func callsOrReceives(info *types.Info, expr ast.Expr) (found bool) {
	ast.Inspect(expr, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			found = found || node.Op == token.ARROW
		case *ast.CallExpr:
			found = found || !info.Types[node.Fun].IsType() && info.Types[node].Value == nil
		}
		return true
	})
	return found
}
