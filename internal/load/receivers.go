package load

import (
	"go/ast"
	"go/token"
	"go/types"
)

// BoundThrough returns the type parameter of x, if pos is the m of a method value x.m or the
// parenthesis of "defer x.m()", and x is of such a type. Otherwise it returns nil.
func (im *Image) BoundThrough(pos token.Pos) *types.TypeParam { return im.boundThrough[pos] }

func (im *Image) noteBoundReceivers(t *typed) {
	parameterOf := func(expr ast.Expr) *types.TypeParam {
		selector, _ := ast.Unparen(expr).(*ast.SelectorExpr)
		if selection := t.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			parameter, _ := types.Unalias(selection.Recv()).(*types.TypeParam)
			return parameter
		}
		return nil
	}
	found := false
	for selector := range t.info.Selections {
		if parameter := parameterOf(selector); parameter != nil {
			im.boundThrough[selector.Sel.Pos()], found = parameter, true
		}
	}
	if !found {
		return
	}
	for _, f := range t.files {
		for node := range ast.Preorder(f) {
			if statement, ok := node.(*ast.DeferStmt); ok {
				im.boundThrough[statement.Call.Lparen] = parameterOf(statement.Call.Fun)
			}
		}
	}
}
