package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

var arithmetic = map[token.Token]ir.Op{
	token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.MUL: ir.OpMul, token.QUO: ir.OpDiv, token.REM: ir.OpRem,
	token.AND: ir.OpAnd, token.OR: ir.OpOr, token.XOR: ir.OpXor, token.SHL: ir.OpShl, token.SHR: ir.OpShr,
}

func (b *body) binary(v *ssa.BinOp) ir.Reg {
	t := v.X.Type()
	if isBasic(t, types.IsComplex) {
		b.refuse("complex numbers")
	}
	switch v.Op {
	case token.EQL:
		return b.equal(v.X, v.Y)
	case token.NEQ:
		return b.op(ir.OpNot, v.Type(), b.equal(v.X, v.Y))
	}
	x, y := b.value(v.X), b.value(v.Y)
	if v.Op != token.SHL && v.Op != token.SHR {
		x, y = b.as(t, x), b.as(t, y)
	}
	switch v.Op {
	case token.LSS:
		return b.less(t, x, y)
	case token.GTR:
		return b.less(t, y, x)
	case token.LEQ:
		return b.atMost(t, x, y)
	case token.GEQ:
		return b.atMost(t, y, x)
	case token.AND_NOT:
		return b.op(ir.OpAnd, t, x, b.op(ir.OpNot, t, y))
	case token.MUL:
		if b.image.FusesFloats && isBasic(t, types.IsFloat) && slices.ContainsFunc(*v.Referrers(), mayFuse) {
			b.refuse("a product of floats, which this architecture may fuse with a sum")
		}
	}
	return b.arithmetic(arithmetic[v.Op], v.Type(), x, y)
}

// mayFuse reports whether a product may flow through user into a sum.
func mayFuse(user ssa.Instruction) bool {
	switch user := user.(type) {
	case *ssa.Convert:
		return false
	case *ssa.BinOp:
		return user.Op == token.ADD || user.Op == token.SUB
	}
	return true
}

func (b *body) arithmetic(op ir.Op, t types.Type, args ...ir.Reg) ir.Reg {
	instr := ir.Instr{Op: op, Args: args}
	canWrap := op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpNeg
	if canWrap && (b.standard[b.out] || b.trying) && isBasic(t, types.IsInteger) {
		instr.Index = ir.Wraps
	}
	return b.do(instr, t)[0]
}

func (b *body) less(t types.Type, x, y ir.Reg) ir.Reg {
	if isBasic(t, types.IsString) {
		return b.support("StringLess", x, y)[0]
	}
	return b.op(ir.OpLess, boolType, x, y)
}

func (b *body) atMost(t types.Type, x, y ir.Reg) ir.Reg {
	if isBasic(t, types.IsString) {
		return b.op(ir.OpNot, boolType, b.less(t, y, x))
	}
	return b.op(ir.OpAtMost, boolType, x, y)
}

func (b *body) equal(x, y ssa.Value) ir.Reg {
	if isNil(x) {
		x, y = y, x
	}
	if isNil(x) && isNil(y) {
		return b.truth(true)
	}
	if isNil(y) {
		return b.op(ir.OpIsNil, boolType, b.value(x))
	}
	if b.holds(b.typeID(x.Type()), ir.History) {
		b.refuse("== on a prove.History: use AssertSame")
	}
	return b.op(ir.OpEqual, boolType, b.as(x.Type(), b.value(x)), b.as(x.Type(), b.value(y)))
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && (c.IsNil() || c.Type() == types.Typ[types.UntypedNil])
}

// holds reports whether a type, or one of its fields or elements, is of a kind.
func (l *lowerer) holds(id ir.TypeID, kind ir.Kind) bool {
	t := l.program.Types[id]
	return t.Kind == kind || t.Kind == ir.Array && l.holds(t.Elem, kind) ||
		slices.ContainsFunc(t.Fields, func(field ir.Field) bool { return l.holds(field.Type, kind) })
}

func (b *body) unary(v *ssa.UnOp) ir.Reg {
	switch {
	case v.Op == token.MUL:
		return b.op(ir.OpLoad, v.Type(), b.value(v.X))
	case v.Op == token.ARROW:
		b.refuse("a channel")
	case isBasic(v.Type(), types.IsComplex):
		b.refuse("complex numbers")
	case v.Op == token.SUB:
		return b.arithmetic(ir.OpNeg, v.Type(), b.value(v.X))
	}
	return b.op(ir.OpNot, v.Type(), b.value(v.X))
}

func (b *body) convert(from, to types.Type, x ir.Reg) ir.Reg {
	const number = types.IsInteger | types.IsFloat
	switch {
	case isBasic(from, number) && isBasic(to, number):
		return b.op(ir.OpConvert, to, x)
	case isBasic(from, types.IsComplex) || isBasic(to, types.IsComplex):
		b.refuse("complex numbers")
	case isBasic(from, types.IsString) && isBasic(to, types.IsString), isBasic(from, types.IsBoolean):
		return b.as(to, x)
	case isBasic(to, types.IsString) && isBasic(from, types.IsInteger):
		return b.as(to, b.support("RuneString", b.op(ir.OpConvert, types.Typ[types.Int64], x))[0])
	case isBasic(to, types.IsString) && isSliceOf(from, types.Byte):
		return b.op(ir.OpToString, to, x)
	case isBasic(to, types.IsString):
		return b.as(to, b.support("RunesString", x)[0])
	case isSliceOf(to, types.Byte):
		return b.roomyCopy(to, x)
	case isSliceOf(to, types.Rune):
		return b.roomyCopy(to, b.as(to, b.support("StringRunes", x)[0]))
	}
	b.refuse("unsafe.Pointer")
	return 0
}

func isSliceOf(t types.Type, kind types.BasicKind) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(slice.Elem().Underlying(), types.Typ[kind])
}

// roomyCopy copies source to a new slice whose capacity Go leaves open.
func (b *body) roomyCopy(t types.Type, source ir.Reg) ir.Reg {
	result := b.op(ir.OpMakeRoomy, t, b.op(ir.OpLen, intType, source))
	b.op(ir.OpCopy, intType, result, source)
	return result
}
