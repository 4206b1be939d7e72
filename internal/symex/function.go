package symex

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A function is an ir.Func with what is worked out about it before it first runs.
type function struct {
	*ir.Func
	schedule  []item
	loopOf    []*loop   // the innermost loop around each block
	live      [][]int   // the registers that matter at the start of each block
	constants [][]value // the results of const instructions, by block
	reached   []int     // how many instructions of each block have run

	innermost *frame // its latest call that is still running
}

// An item is a block, or a loop that starts at that block.
type item struct {
	block int
	loop  *loop
}

// A loop is a strongly connected set of blocks. Only edges to its head go backward in body.
type loop struct {
	parent *loop
	body   []item
	site   string
	pos    ir.Pos
}

func (l *loop) contains(inner *loop) bool {
	for inner != nil && inner != l {
		inner = inner.parent
	}
	return inner == l
}

func (m *machine) function(name string) *function {
	f := m.functions[name]
	if f.schedule == nil {
		f.loopOf, f.reached = make([]*loop, len(f.Blocks)), make([]int, len(f.Blocks))
		f.constants = make([][]value, len(f.Blocks))
		f.schedule = f.order([]int{0}, nil, -1)
		f.findLive()
	}
	return f
}

// order sorts the blocks of one loop, or of the whole function, that can be reached from
// roots without passing head, so that a block comes after all that lead to it. It is
// Tarjan's algorithm, applied again inside each component, so it also copes with goto.
func (f *function) order(roots []int, within *loop, head int) []item {
	const finished = 1 << 30
	var items []item
	var stack []int
	number := map[int]int{head: finished}
	var visit func(b int) int
	visit = func(b int) int {
		if n, seen := number[b]; seen {
			return n
		}
		if f.loopOf[b] != within {
			return finished
		}
		start := len(stack)
		number[b], stack = start, append(stack, b)
		lowest := finished
		for _, next := range slices.Backward(f.Successors(b)) {
			lowest = min(lowest, visit(next))
		}
		if lowest < start {
			return lowest
		}
		members := stack[start:]
		stack = stack[:start]
		for _, member := range members {
			number[member] = finished
		}
		found := item{block: b}
		if lowest == start {
			found.loop = f.newLoop(members, within)
		}
		items = append(items, found)
		return finished
	}
	for _, root := range slices.Backward(roots) {
		visit(root)
	}
	slices.Reverse(items)
	return items
}

func (f *function) newLoop(members []int, parent *loop) *loop {
	head := members[0]
	l := &loop{parent: parent, site: fmt.Sprintf("%s, block %d", f.Name, head)}
	for _, b := range members {
		f.loopOf[b] = l
		for _, instr := range f.Blocks[b].Instrs {
			if instr.Pos.Line != 0 && (l.pos.Line == 0 || instr.Pos.Line < l.pos.Line) {
				l.pos = instr.Pos
			}
		}
	}
	l.pos = cmp.Or(l.pos, f.Pos)
	l.body = append([]item{{block: head}}, f.order(f.Successors(head), l, head)...)
	return l
}

// findLive walks back from each use of a register to its definition.
func (f *function) findLive() {
	f.live = make([][]int, len(f.Blocks))
	definedIn, usedIn := make([]int, len(f.Regs)), make([][]int, len(f.Regs))
	predecessors := make([][]int, len(f.Blocks))
	for b, block := range f.Blocks {
		f.live[b] = []int{}
		for _, next := range f.Successors(b) {
			predecessors[next] = append(predecessors[next], b)
		}
		for _, reg := range block.Params {
			definedIn[reg], f.live[b] = b, append(f.live[b], int(reg))
		}
		for i := range block.Instrs {
			for _, reg := range block.Instrs[i].Dst {
				definedIn[reg] = b
			}
			for _, reg := range block.Instrs[i].Uses() {
				usedIn[reg] = append(usedIn[reg], b)
			}
		}
	}
	for reg, pending := range usedIn {
		for len(pending) > 0 {
			b := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if live := f.live[b]; b != definedIn[reg] && (len(live) == 0 || live[len(live)-1] != reg) {
				f.live[b], pending = append(live, reg), append(pending, predecessors[b]...)
			}
		}
	}
}
