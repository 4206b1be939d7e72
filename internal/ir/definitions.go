package ir

import (
	"fmt"
	"slices"
)

// Successors returns the blocks that can run after block b. The recover block
// counts as a successor of the entry.
func (f *Func) Successors(b int) []int {
	instrs := f.Blocks[b].Instrs
	var next []int
	for _, edge := range instrs[len(instrs)-1].Edges {
		next = append(next, edge.Block)
	}
	if b == 0 && f.Recover != 0 {
		next = append(next, f.Recover)
	}
	return next
}

// Uses returns the registers that the instruction reads.
func (i *Instr) Uses() []Reg {
	uses := slices.Clip(i.Args)
	for _, edge := range i.Edges {
		uses = append(uses, edge.Args...)
	}
	return uses
}

// A point is the place just after an instruction; index -1 is the start of the block.
type point struct{ block, index int }

// validateDefinitions checks the rule that [Reg] states.
func (f *Func) validateDefinitions() error {
	definitions := make([]*point, len(f.Regs))
	for reg := range f.Params + f.Captures {
		definitions[reg] = &point{0, -1}
	}
	for b, block := range f.Blocks {
		for i := -1; i < len(block.Instrs); i++ {
			defined := block.Params
			if i >= 0 {
				defined = block.Instrs[i].Dst
			}
			for _, reg := range defined {
				if definitions[reg] != nil {
					return fmt.Errorf("r%d is defined twice", reg)
				}
				definitions[reg] = &point{b, i}
			}
		}
	}
	tree := f.dominators()
	for b, block := range f.Blocks {
		for i := range block.Instrs {
			for _, reg := range block.Instrs[i].Uses() {
				at := definitions[reg]
				if at == nil {
					return fmt.Errorf("r%d is never defined", reg)
				}
				if at.block == b && at.index >= i || !tree.dominates(at.block, b) {
					return fmt.Errorf("block %d uses r%d before it is defined", b, reg)
				}
			}
		}
	}
	return nil
}

// A dominatorTree gives each block's immediate dominator and its rank in postorder,
// from 1. A block that cannot be reached has rank 0.
type dominatorTree struct{ parent, rank []int }

// dominators uses the iterative algorithm of Cooper, Harvey and Kennedy.
func (f *Func) dominators() dominatorTree {
	tree := dominatorTree{slices.Repeat([]int{-1}, len(f.Blocks)), make([]int, len(f.Blocks))}
	predecessors := make([][]int, len(f.Blocks))
	var postorder []int
	var visit func(b int)
	visit = func(b int) {
		tree.rank[b] = -1
		for _, next := range f.Successors(b) {
			predecessors[next] = append(predecessors[next], b)
			if tree.rank[next] == 0 {
				visit(next)
			}
		}
		postorder = append(postorder, b)
		tree.rank[b] = len(postorder)
	}
	visit(0)
	tree.parent[0] = 0
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(postorder[:len(postorder)-1]) {
			parent := -1
			for _, before := range predecessors[b] {
				if tree.parent[before] >= 0 {
					parent = tree.commonAncestor(before, parent)
				}
			}
			changed = changed || tree.parent[b] != parent
			tree.parent[b] = parent
		}
	}
	return tree
}

func (t dominatorTree) commonAncestor(a, b int) int {
	for b >= 0 && a != b {
		if t.rank[a] < t.rank[b] {
			a = t.parent[a]
		} else {
			b = t.parent[b]
		}
	}
	return a
}

func (t dominatorTree) dominates(a, b int) bool {
	return t.rank[b] == 0 || t.rank[a] != 0 && (a == 0 || t.commonAncestor(a, b) == a)
}
