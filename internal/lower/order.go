package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"sort"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// Go orders the calls of a statement, but not its reads of memory. In x + f(), go/ssa
// reads x first and the compiler calls f first. So each read that may be put off is
// made again after each call that may come first, and a path on which the two differ
// is unsupported. For a read that is written after a call, see [trial].
//
// Likewise a[i] + f() may panic before or after f has had its effects. Either way
// no_trap is violated, so that counts only in a program that recovers. There, a
// variable is true while such an operation runs, and to recover is unsupported if it is.

const (
	orderMatters      = "the order of evaluation: a call changes what the same statement reads"
	panicOrderMatters = "the order of evaluation: the recovered panic may come before or after a call or an assignment in its statement"
	entryOrderMatters = "the order of evaluation: a map literal gives one key two values"
)

// A scope is a piece of source whose reads are all made by its end: a simple
// statement, an expression of another statement, a call, or an operand of && or ||.
type scope struct {
	start, end token.Pos
	call       token.Pos // the parenthesis, if it is a call
	parent     *scope
	children   []*scope // in order
	reads      []ssa.Value
	pending    int // the calls inside it that are not lowered yet

	writers     []*ssa.Call // the calls inside it
	conditional bool        // it is the right operand of && or ||
}

// An order holds the scopes of one function.
type order struct {
	root  scope
	calls map[token.Pos]bool // in syntax alone, a conversion looks like a call

	rank         map[ssa.Instruction]int // within its block
	overtakes    map[ssa.Value]bool      // it may run before a call that is written first
	trialsBefore map[ssa.Instruction][]*trial
	trialsOf     map[ssa.Value][]*trial
}

func (l *lowerer) newOrder(fn *ssa.Function) *order {
	o := &order{
		calls: map[token.Pos]bool{}, overtakes: map[ssa.Value]bool{},
		trialsBefore: map[ssa.Instruction][]*trial{}, trialsOf: map[ssa.Value][]*trial{},
	}
	var writers []*ssa.Call
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok {
				o.calls[call.Common().Pos()] = true
			}
			if call, ok := instr.(*ssa.Call); ok && l.mayWrite(call) {
				writers = append(writers, call)
			}
		}
	}
	if fn.Syntax() != nil && len(writers) > 0 {
		o.addChildren(&o.root, fn.Syntax())
	}
	for _, call := range writers {
		for s := range o.around(call) {
			s.pending++
			s.writers = append(s.writers, call)
		}
	}
	// The standard library comes with its compiler, and may rely on what that does.
	if len(o.root.children) > 0 && !l.image.IsStandard(fn.Syntax().Pos()) {
		o.planTrials(fn)
	}
	return o
}

// around yields the scopes whose reads are not ordered with call.
func (o *order) around(call *ssa.Call) iter.Seq[*scope] {
	return func(yield func(*scope) bool) {
		for s := o.innermost(call.Pos()); s != nil && s != &o.root; s = s.parent {
			if s.call != call.Pos() && !yield(s) {
				return
			}
		}
	}
}

func (o *order) addChildren(parent *scope, node ast.Node) {
	ast.Inspect(node, func(child ast.Node) bool {
		if _, literal := child.(*ast.FuncLit); child == node || child == nil || literal {
			return child == node
		}
		inner := parent
		call, _ := child.(*ast.CallExpr)
		isCall := call != nil && o.calls[call.Lparen]
		if isCall || opensScope(node, child, parent == &o.root) {
			inner = &scope{start: child.Pos(), end: child.End(), parent: parent}
			parent.children = append(parent.children, inner)
			if isCall {
				inner.call = call.Lparen
			}
			inner.conditional = isLogical(node) && child == node.(*ast.BinaryExpr).Y
		}
		o.addChildren(inner, child)
		return false
	})
}

func isLogical(node ast.Node) bool {
	operation, ok := node.(*ast.BinaryExpr)
	return ok && (operation.Op == token.LAND || operation.Op == token.LOR)
}

func opensScope(parent, child ast.Node, outermost bool) bool {
	if isLogical(parent) {
		return true
	}
	switch child.(type) {
	case ast.Expr, *ast.AssignStmt, *ast.IncDecStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
		return outermost
	}
	return false
}

// innermost returns the smallest scope that holds pos, or nil.
func (o *order) innermost(pos token.Pos) *scope {
	s := &o.root
	for {
		i := sort.Search(len(s.children), func(i int) bool { return s.children[i].end > pos })
		if i == len(s.children) || s.children[i].start > pos {
			break
		}
		s = s.children[i]
	}
	if s == &o.root {
		return nil
	}
	return s
}

// outermost returns the largest scope that holds pos, or nil.
func (o *order) outermost(pos token.Pos) *scope {
	s := o.innermost(pos)
	for s != nil && s.parent != &o.root {
		s = s.parent
	}
	return s
}

// ordered lowers instr with the guards that the order of evaluation needs.
func (b *body) ordered(instr ssa.Instruction) {
	for _, t := range b.order.trialsBefore[instr] {
		b.try(t)
	}
	v, ok := instr.(ssa.Value)
	if !ok {
		b.instruction(instr)
		return
	}
	if call, ok := v.(*ssa.Call); ok && b.mayWrite(call) {
		b.instruction(instr)
		for s := range b.order.around(call) {
			s.pending--
			b.readAgain(s.reads, call)
		}
		return
	}
	var s *scope
	if isSharedRead(v) || mayPanic(v) {
		s = b.order.innermost(readPos(v))
	}
	mayWait := s != nil && s.pending > 0
	if mayWait && isSharedRead(v) && !slices.ContainsFunc(s.reads, sameLoadAs(v)) {
		s.reads = append(s.reads, v)
	}
	if b.recovers && mayPanic(v) && (mayWait || b.order.overtakes[v] || b.syntax.mayFollowStore(v)) {
		flag := b.unorderedFlag()
		before := b.op(ir.OpLoad, boolType, flag)
		b.effect(ir.OpStore, flag, b.truth(true))
		b.instruction(instr)
		b.effect(ir.OpStore, flag, before)
	} else {
		b.instruction(instr)
	}
	b.compareTrials(v)
}

// unorderedFlag returns the address of the variable that is true after a panic whose time is open.
func (b *body) unorderedFlag() ir.Reg {
	return b.global(b.image.Support.Var("Unordered"))
}

func (b *body) recover() ir.Reg {
	b.recovers = true
	b.when(b.op(ir.OpLoad, boolType, b.unorderedFlag()), func() { b.refuse(panicOrderMatters) })
	return b.op(ir.OpRecover, anyType)
}

func (b *body) readAgain(reads []ssa.Value, call *ssa.Call) {
	for _, read := range reads {
		if read.(ssa.Instruction).Block().Dominates(call.Block()) {
			b.requireSame(read, b.results(read))
		}
	}
}

// requireSame refuses the paths on which read gave other results at another time.
func (b *body) requireSame(read ssa.Value, others []ir.Reg) {
	for i, other := range others {
		same := b.op(ir.OpSame, boolType, b.values[read][i], other)
		b.when(b.op(ir.OpNot, boolType, same), func() { b.refuse(orderMatters) })
	}
}

func (l *lowerer) mayWrite(call *ssa.Call) bool {
	switch callee := call.Call.Value.(type) {
	case *ssa.Builtin:
		return callee.Name() == "append" || callee.Name() == "copy"
	case *ssa.Function:
		return !l.isSpecial(callee)
	}
	return true
}

// isSharedRead reports whether v reads memory that a call could change.
func isSharedRead(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Lookup:
		return true
	case *ssa.Convert:
		return is[*types.Slice](v.X.Type())
	case *ssa.UnOp:
		return v.Op == token.MUL && !isPrivate(v.X)
	}
	return false
}

// isPrivate reports whether address lies in a variable whose address goes nowhere.
func isPrivate(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc:
		return !address.Heap
	case *ssa.FieldAddr:
		return isPrivate(address.X)
	case *ssa.IndexAddr:
		return is[*types.Pointer](address.X.Type()) && isPrivate(address.X)
	}
	return false
}

// sameLoadAs matches an earlier load from v's address in v's block, whose guard serves for both.
func sameLoadAs(v ssa.Value) func(ssa.Value) bool {
	load, _ := v.(*ssa.UnOp)
	return func(other ssa.Value) bool {
		earlier, ok := other.(*ssa.UnOp)
		return ok && load != nil && earlier.X == load.X && earlier.Block() == load.Block()
	}
}

// readPos returns where v is read. An implicit read, as of a receiver, is where it is used.
func readPos(v ssa.Value) token.Pos {
	for !v.Pos().IsValid() {
		if len(*v.Referrers()) == 0 {
			return token.NoPos
		}
		switch user := (*v.Referrers())[0].(type) {
		case *ssa.Phi:
			return token.NoPos
		case ssa.CallInstruction:
			return user.Common().Pos()
		case ssa.Value:
			v = user
		default:
			return user.Pos()
		}
	}
	return v.Pos()
}
