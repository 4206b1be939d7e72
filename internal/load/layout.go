package load

import (
	"go/ast"
	"go/types"
	"slices"
)

const wrongLayout = "the layout of a library type"

// wrongLayouts finds where unsafe measures a type that a model or [seal] has
// changed. The result would be a constant, and not the compiler's.
func (c *checker) wrongLayouts(t *typed) (failures []types.Error) {
	for _, f := range t.files {
		if !slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "unsafe" }) {
			continue
		}
		for node := range ast.Preorder(f) {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) != 1 || !measures(t.info, call.Fun) {
				continue
			}
			operand := ast.Unparen(call.Args[0])
			changed := c.hasChangedLayout(t.info.TypeOf(operand))
			if field, ok := operand.(*ast.SelectorExpr); ok && t.info.Selections[field] != nil {
				holder := t.info.TypeOf(field.X)
				if pointer, ok := holder.Underlying().(*types.Pointer); ok {
					holder = pointer.Elem()
				}
				changed = changed || c.hasChangedLayout(holder)
			}
			if changed {
				failures = append(failures, types.Error{Fset: c.fset, Pos: call.Pos(), Msg: wrongLayout})
			}
		}
	}
	return failures
}

func measures(info *types.Info, callee ast.Expr) bool {
	callee = ast.Unparen(callee)
	if qualified, ok := callee.(*ast.SelectorExpr); ok {
		callee = qualified.Sel
	}
	name, _ := callee.(*ast.Ident)
	builtin, ok := info.Uses[name].(*types.Builtin)
	return ok && slices.Contains([]string{"Sizeof", "Alignof", "Offsetof"}, builtin.Name())
}

func (c *checker) hasChangedLayout(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return c.hasChangedLayout(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			// Only the filler of a sealed struct has no position.
			declaring := c.fset.File(field.Pos())
			if declaring == nil || c.file(declaring.Name()).model || c.hasChangedLayout(field.Type()) {
				return true
			}
		}
	}
	return false
}
