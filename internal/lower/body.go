package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A body builds one function.
type body struct {
	*lowerer
	out       *ir.Func
	block     int // where instructions go
	pos       ir.Pos
	constants map[constantKey]ir.Reg // those of the current block

	// These are for a function that comes from go/ssa.
	values  map[ssa.Value][]ir.Reg // several for a tuple
	blocks  map[*ssa.BasicBlock]int
	waiting []*ssa.BasicBlock
	newKeys map[*ssa.MapUpdate]bool
	order   *order
	syntax  syntax
	trying  bool // a [trial] is being lowered
}

type constantKey struct {
	typ     ir.TypeID
	literal string // "" is zero
}

func (l *lowerer) newBody(out *ir.Func) *body {
	b := &body{lowerer: l, out: out, pos: out.Pos}
	b.enter(b.newBlock())
	return b
}

// A refusal abandons the rest of a block.
type refusal string

// refuse ends the current block as unsupported. It does not return: see [body.attempt].
func (b *body) refuse(format string, args ...any) {
	panic(refusal(fmt.Sprintf(format, args...)))
}

// attempt runs build, which ends the current block unless it refuses.
func (b *body) attempt(build func()) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			b.do(ir.Instr{Op: ir.OpUnsupported, Text: string(failure)})
		default:
			panic(failure)
		}
	}()
	build()
}

func (b *body) at(pos token.Pos) {
	if pos.IsValid() {
		b.pos = b.position(pos)
	}
}

func (b *body) newReg(t types.Type) ir.Reg {
	b.out.Regs = append(b.out.Regs, b.typeID(t))
	return ir.Reg(len(b.out.Regs) - 1)
}

// param adds a parameter. It must come before every other register.
func (b *body) param(t types.Type) ir.Reg {
	b.out.Params++
	return b.newReg(t)
}

func (b *body) newBlock(params ...ir.Reg) int {
	b.out.Blocks = append(b.out.Blocks, ir.Block{Params: params})
	return len(b.out.Blocks) - 1
}

func (b *body) enter(block int) { b.block, b.constants = block, map[constantKey]ir.Reg{} }

// do appends an instruction with results of the given types, and returns those.
func (b *body) do(instr ir.Instr, results ...types.Type) []ir.Reg {
	for _, t := range results {
		instr.Dst = append(instr.Dst, b.newReg(t))
	}
	instr.Pos = b.pos
	block := &b.out.Blocks[b.block]
	block.Instrs = append(block.Instrs, instr)
	return instr.Dst
}

// op appends an instruction with one result.
func (b *body) op(op ir.Op, result types.Type, args ...ir.Reg) ir.Reg {
	return b.do(ir.Instr{Op: op, Args: args}, result)[0]
}

// effect appends an instruction with no result.
func (b *body) effect(op ir.Op, args ...ir.Reg) { b.do(ir.Instr{Op: op, Args: args}) }

func (b *body) branch(condition ir.Reg, yes, no ir.Edge) {
	b.do(ir.Instr{Op: ir.OpIf, Args: []ir.Reg{condition}, Edges: []ir.Edge{yes, no}})
}

// when runs then, which must end its block, if condition holds, and goes on in a new block otherwise.
func (b *body) when(condition ir.Reg, then func()) {
	yes, no := b.newBlock(), b.newBlock()
	b.branch(condition, ir.Edge{Block: yes}, ir.Edge{Block: no})
	b.enter(yes)
	b.attempt(then)
	b.enter(no)
}

// choose returns yes if condition holds, and no otherwise.
func (b *body) choose(t types.Type, condition, yes, no ir.Reg) ir.Reg {
	result := b.newReg(t)
	join := b.newBlock(result)
	b.branch(condition, ir.Edge{Block: join, Args: []ir.Reg{yes}}, ir.Edge{Block: join, Args: []ir.Reg{no}})
	b.enter(join)
	return result
}

// as returns reg as a value of type t, which has the same representation.
func (b *body) as(t types.Type, reg ir.Reg) ir.Reg {
	if b.out.Regs[reg] == b.typeID(t) {
		return reg
	}
	return b.op(ir.OpMove, t, reg)
}

func (b *body) literal(t types.Type, literal string) ir.Reg {
	key := constantKey{b.typeID(t), literal}
	reg, seen := b.constants[key]
	if !seen {
		instr := ir.Instr{Op: ir.OpConst, Text: literal}
		if literal == "" {
			instr.Op = ir.OpZero
		}
		reg = b.do(instr, t)[0]
		b.constants[key] = reg
	}
	return reg
}

func (b *body) zero(t types.Type) ir.Reg { return b.literal(t, "") }
func (b *body) integer(n int64) ir.Reg   { return b.literal(intType, strconv.FormatInt(n, 10)) }
func (b *body) text(s string) ir.Reg     { return b.literal(stringType, strconv.Quote(s)) }
func (b *body) truth(ok bool) ir.Reg     { return b.literal(boolType, strconv.FormatBool(ok)) }

// support calls a function of the support package.
func (b *body) support(name string, args ...ir.Reg) []ir.Reg {
	return b.callFunction(b.image.Support.Func(name), args)
}

// trap panics as a failed run-time check does.
func (b *body) trap() {
	b.effect(ir.OpPanic, b.op(ir.OpBox, anyType, b.op(ir.OpOpaque, b.supportType("RuntimeError"))))
}

func elements(t types.Type) []types.Type {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	var list []types.Type
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}
