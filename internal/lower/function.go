package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// lowerFunction lowers the blocks of fn that can be reached. A block waits until an
// edge leads to it, so all that dominates it is lowered before it is.
func (b *body) lowerFunction(fn *ssa.Function) {
	b.values, b.blocks, b.newKeys = map[ssa.Value][]ir.Reg{}, map[*ssa.BasicBlock]int{}, map[*ssa.MapUpdate]bool{}
	var params []ir.Reg
	for _, p := range fn.Params {
		params = append(params, b.param(p.Type()))
		b.values[p] = params[len(params)-1:]
	}
	if b.isSpecial(fn) {
		b.attempt(func() { b.effect(ir.OpReturn, b.callStatic(fn, params, nil)...) })
		return
	}
	for _, v := range fn.FreeVars {
		b.values[v] = []ir.Reg{b.newReg(v.Type())}
	}
	b.out.Captures, b.out.Wrapper = len(fn.FreeVars), isWrapper(fn)
	b.order, b.syntax = b.newOrder(fn), syntaxOf(fn)
	b.blocks[fn.Blocks[0]], b.waiting = 0, []*ssa.BasicBlock{fn.Blocks[0]}
	if fn.Recover != nil {
		b.out.Recover = b.blockFor(fn.Recover)
	}
	for len(b.waiting) > 0 {
		block := b.waiting[0]
		b.waiting = b.waiting[1:]
		b.enter(b.blocks[block])
		b.attempt(func() { b.lowerBlock(block) })
	}
}

func isWrapper(fn *ssa.Function) bool {
	return strings.Contains(fn.Synthetic, "wrapper") && !strings.HasPrefix(fn.Synthetic, "instance of") ||
		strings.HasPrefix(fn.Synthetic, "thunk")
}

func (b *body) lowerBlock(block *ssa.BasicBlock) {
	instrs := block.Instrs[len(phis(block)):]
	b.checkLoopTargets(block.Parent())
	for _, instr := range instrs {
		b.checkReceiver(instr) // first, since finding the receiver may already panic
	}
	b.at(blockPos(block))
	for _, instr := range instrs {
		b.at(instr.Pos())
		b.ordered(instr)
	}
}

// blockPos finds a line for a block's first instructions, which often have none of their own.
func blockPos(block *ssa.BasicBlock) token.Pos {
	first := func(block *ssa.BasicBlock) token.Pos {
		for _, instr := range block.Instrs[len(phis(block)):] {
			if instr.Pos().IsValid() {
				return instr.Pos()
			}
		}
		return token.NoPos
	}
	if pos := first(block); pos.IsValid() {
		return pos
	}
	// The head of a range loop has no line at all, but its body does.
	if strings.HasPrefix(block.Comment, "range") && len(block.Succs) > 0 && first(block.Succs[0]).IsValid() {
		return first(block.Succs[0])
	}
	for above := block.Idom(); above != nil; above = above.Idom() {
		for _, instr := range slices.Backward(above.Instrs[len(phis(above)):]) {
			if instr.Pos().IsValid() {
				return instr.Pos()
			}
		}
	}
	return token.NoPos
}

func phis(block *ssa.BasicBlock) (list []*ssa.Phi) {
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		list = append(list, phi)
	}
	return list
}

func (b *body) blockFor(block *ssa.BasicBlock) int {
	if _, seen := b.blocks[block]; !seen {
		var params []ir.Reg
		for _, phi := range phis(block) {
			b.values[phi] = []ir.Reg{b.newReg(phi.Type())}
			params = append(params, b.values[phi]...)
		}
		b.blocks[block], b.waiting = b.newBlock(params...), append(b.waiting, block)
	}
	return b.blocks[block]
}

// edges returns the ways out of block.
func (b *body) edges(block *ssa.BasicBlock) []ir.Edge {
	edges := make([]ir.Edge, len(block.Succs))
	for i, next := range block.Succs {
		from := slices.Index(next.Preds, block)
		if i == 1 && next == block.Succs[0] {
			from += 1 + slices.Index(next.Preds[from+1:], block)
		}
		for _, phi := range phis(next) {
			edges[i].Args = append(edges[i].Args, b.as(phi.Type(), b.value(phi.Edges[from])))
		}
	}
	// Only now can nothing refuse, which would leave the successors without a way in.
	for i, next := range block.Succs {
		edges[i].Block = b.blockFor(next)
	}
	return edges
}

func (b *body) value(v ssa.Value) ir.Reg {
	switch v := v.(type) {
	case *ssa.Const:
		return b.constant(v)
	case *ssa.Global:
		return b.global(v)
	case *ssa.Function:
		return b.do(ir.Instr{Op: ir.OpClosure, Text: b.function(v).Name}, v.Type())[0]
	}
	return b.values[v][0]
}

func (b *body) valueList(values []ssa.Value) []ir.Reg {
	var regs []ir.Reg
	for _, v := range values {
		regs = append(regs, b.value(v))
	}
	return regs
}

// constant lowers c. In an instance of a generic function go/ssa converts a constant
// by giving it another type, so the value may not be of the type's kind, or fit it.
func (b *body) constant(c *ssa.Const) ir.Reg {
	if c.Value == nil {
		return b.zero(c.Type())
	}
	var literal string
	switch t := b.program.Types[b.typeID(c.Type())]; {
	case t.Kind == ir.Bool:
		literal = c.Value.String()
	case t.Kind == ir.Int:
		literal = wrap(c.Value, t).String()
	case t.Kind == ir.Float && t.Bits == 32:
		rounded, _ := constant.Float32Val(constant.Real(c.Value))
		literal = strconv.FormatFloat(float64(rounded), 'x', -1, 64)
	case t.Kind == ir.Float:
		rounded, _ := constant.Float64Val(constant.Real(c.Value))
		literal = strconv.FormatFloat(rounded, 'x', -1, 64)
	case t.Kind == ir.String && c.Value.Kind() == constant.String:
		literal = strconv.Quote(constant.StringVal(c.Value))
	case t.Kind == ir.String:
		return b.as(c.Type(), b.support("RuneString", b.constant(ssa.NewConst(c.Value, types.Typ[types.Int64])))[0])
	case constant.Sign(c.Value) != 0:
		b.refuse("complex numbers")
	}
	return b.literal(c.Type(), literal)
}

// wrap truncates a number to an integer of type t.
func wrap(value constant.Value, t ir.Type) *big.Int {
	value = constant.Real(value)
	whole := constant.BinaryOp(constant.Num(value), token.QUO_ASSIGN, constant.Denom(value))
	n, _ := new(big.Int).SetString(whole.ExactString(), 10)
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))
	if n.Mod(n, modulus); t.Signed && n.BitLen() == t.Bits {
		n.Sub(n, modulus)
	}
	return n
}
