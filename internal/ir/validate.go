package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Validate checks that p is well formed: every name is defined once and before its
// use, every index is in range, and every instruction has operands of the right
// kinds. It does not check the arguments of dynamic calls; the executors do.
func (p *Program) Validate() error {
	if p.Version != Version {
		return fmt.Errorf("version %d is not %d", p.Version, Version)
	}
	funcs := make(map[string]*Func, len(p.Funcs))
	for _, f := range p.Funcs {
		if f == nil || f.Name == "" {
			return errors.New("a function has no name")
		}
		if funcs[f.Name] != nil {
			return fmt.Errorf("function %q is defined twice", f.Name)
		}
		funcs[f.Name] = f
	}
	if entry := funcs[p.Entry]; entry == nil || entry.Params != 0 || entry.Captures != 0 {
		return fmt.Errorf("the entry %q is not defined as a function without parameters", p.Entry)
	}
	if err := p.validateTypes(funcs); err != nil {
		return err
	}
	for _, f := range p.Funcs {
		if err := p.validateFunc(f, funcs); err != nil {
			return fmt.Errorf("function %q: %w", f.Name, err)
		}
	}
	return nil
}

func within[T ~int](i T, length int) bool { return i >= 0 && int(i) < length }

func (p *Program) validateTypes(funcs map[string]*Func) error {
	for id, t := range p.Types {
		if err := p.validateType(t, funcs); err != nil {
			return fmt.Errorf("type %d (%q): %w", id, t.Name, err)
		}
	}
	if !within(p.RuntimeError, len(p.Types)) || p.Types[p.RuntimeError].Kind != String {
		return errors.New("the type of run-time errors is not a string type")
	}
	for _, global := range p.Globals {
		if !within(global.Type, len(p.Types)) {
			return fmt.Errorf("global %q has a type that is never defined", global.Name)
		}
	}
	depths := make([]int, len(p.Types))
	for id := range p.Types {
		if p.nesting(TypeID(id), depths, 0) > maxNesting {
			return fmt.Errorf("type %d contains itself, or nests more than %d deep", id, maxNesting)
		}
	}
	return nil
}

func (p *Program) validateType(t Type, funcs map[string]*Func) error {
	switch t.Kind {
	case Int:
		if !slices.Contains([]int{8, 16, 32, 64}, t.Bits) {
			return fmt.Errorf("an int of %d bits", t.Bits)
		}
	case Float:
		if t.Bits != 32 && t.Bits != 64 {
			return fmt.Errorf("a float of %d bits", t.Bits)
		}
	case Bool, String, Pointer, Slice, Array, Struct, Interface, Function, History:
	default:
		return fmt.Errorf("unknown kind %q", t.Kind)
	}
	if t.Len < 0 || t.Size < 0 {
		return errors.New("a negative length or size")
	}
	undefined := func(f Field) bool { return !within(f.Type, len(p.Types)) }
	if !within(t.Elem, len(p.Types)) || slices.ContainsFunc(t.Fields, undefined) {
		return errors.New("it refers to a type that is never defined")
	}
	for key, name := range t.Methods {
		if name != "" && funcs[name] == nil {
			return fmt.Errorf("method %q is never defined", key)
		}
	}
	return nil
}

// maxNesting bounds structs and arrays within each other, so that recursion over a value ends.
const maxNesting = 1000

func (p *Program) nesting(id TypeID, depths []int, above int) int {
	if above > maxNesting {
		return above
	}
	if depths[id] == 0 {
		deepest := 0
		if t := p.Types[id]; t.Kind == Array {
			deepest = p.nesting(t.Elem, depths, above+1)
		} else {
			for _, field := range t.Fields {
				deepest = max(deepest, p.nesting(field.Type, depths, above+1))
			}
		}
		depths[id] = deepest + 1
	}
	return depths[id]
}

func (p *Program) validateFunc(f *Func, funcs map[string]*Func) error {
	if f.Params < 0 || f.Captures < 0 || f.Params > len(f.Regs)-f.Captures {
		return errors.New("more parameters than registers")
	}
	if slices.ContainsFunc(f.Regs, func(id TypeID) bool { return !within(id, len(p.Types)) }) {
		return errors.New("a register has a type that is never defined")
	}
	if len(f.Blocks) == 0 || len(f.Blocks[0].Params) > 0 {
		return errors.New("no entry block without parameters")
	}
	if !within(f.Recover, len(f.Blocks)) || len(f.Blocks[f.Recover].Params) > 0 {
		return errors.New("no recover block without parameters")
	}
	if !p.validPos(f.Pos) {
		return errors.New("its file is never defined")
	}
	for b, block := range f.Blocks {
		if len(block.Instrs) == 0 || !f.hasRegs(block.Params) {
			return fmt.Errorf("block %d is empty, or has a parameter that is not a register", b)
		}
		for i := range block.Instrs {
			instr := &block.Instrs[i]
			err := p.validateInstr(f, instr, funcs)
			if err == nil && instr.Op.IsTerminator() != (i == len(block.Instrs)-1) {
				err = errors.New("a block must end at its first terminator")
			}
			if err != nil {
				return fmt.Errorf("block %d: %s: %w", b, instr, err)
			}
		}
	}
	return f.validateDefinitions()
}

func (p *Program) validPos(pos Pos) bool {
	return pos.Line == 0 || pos.Line > 0 && within(pos.File, len(p.Files))
}

func (f *Func) hasRegs(regs []Reg) bool {
	return !slices.ContainsFunc(regs, func(r Reg) bool { return !within(r, len(f.Regs)) })
}

func (p *Program) validateInstr(f *Func, instr *Instr, funcs map[string]*Func) error {
	if !p.validPos(instr.Pos) || !f.hasRegs(instr.Dst) || !f.hasRegs(instr.Args) {
		return errors.New("it names a file or a register that is never defined")
	}
	if err := p.validateSignature(f, instr); err != nil {
		return err
	}
	if err := f.validateEdges(instr); err != nil {
		return err
	}
	valid := true
	switch instr.Op {
	case OpCall, OpClosure:
		callee := funcs[instr.Text]
		if callee == nil {
			return fmt.Errorf("function %q is never defined", instr.Text)
		}
		if instr.Op == OpCall {
			valid = len(instr.Args) == callee.Params && callee.Captures == 0
		} else {
			valid = len(instr.Args) == callee.Captures
		}
	case OpGlobal:
		valid = within(instr.Index, len(p.Globals))
	case OpField:
		valid = within(instr.Index, len(p.Types[f.Regs[instr.Args[0]]].Fields))
	case OpFieldAddr:
		valid = within(instr.Index, len(p.Types[p.Types[f.Regs[instr.Args[0]]].Elem].Fields))
	case OpDefer, OpDeferList:
		valid = f.Recover != 0
	}
	if !valid {
		return errors.New("it does not fit what it refers to")
	}
	return nil
}

func (f *Func) validateEdges(instr *Instr) error {
	want := 0
	switch instr.Op {
	case OpJump:
		want = 1
	case OpIf:
		want = 2
	}
	if len(instr.Edges) != want {
		return fmt.Errorf("it needs %d edges", want)
	}
	for _, edge := range instr.Edges {
		if !within(edge.Block, len(f.Blocks)) {
			return fmt.Errorf("block %d is never defined", edge.Block)
		}
		if !f.hasRegs(edge.Args) || len(edge.Args) != len(f.Blocks[edge.Block].Params) {
			return fmt.Errorf("its arguments do not fit block %d", edge.Block)
		}
	}
	return nil
}
