// Package ir defines the saved form of a harness: a small, typed, register-based
// language that the symbolic executor and the concrete interpreter both read.
//
// The lowering does as much as it can, so that the two executors do little. Maps,
// iteration over strings, rune conversions and the ordering of strings are calls
// to ordinary functions here, and whatever else Go has and this language lacks is
// an [OpUnsupported] instruction at the place where it would run.
package ir

import "fmt"

// Version changes whenever the meaning or the encoding of a Program does.
const Version = 1

// A Program is one harness and all the code that it can reach.
type Program struct {
	Version int    `json:"version"`
	Package string `json:"package"` // the harness's import path
	Harness string `json:"harness"`

	// Entry names a function with no parameters. It initialises the globals,
	// which start as zero values, and then calls the harness.
	Entry string `json:"entry"`

	// RuntimeError is a type of kind string. A failed run-time check panics with
	// opaque text of this dynamic type.
	RuntimeError TypeID `json:"runtime_error"`

	// Files are import path + "/" + base name, never a path of one machine.
	Files   []string `json:"files"`
	Types   []Type   `json:"types"`
	Globals []Global `json:"globals,omitempty"`
	Funcs   []*Func  `json:"funcs"`
}

// A Global is a package-level variable.
type Global struct {
	Name string `json:"name"`
	Type TypeID `json:"type"` // of the variable, not of its address
}

// A Reg is an index into [Func.Regs]. Each register is defined exactly once, as
// a parameter of the function or of a block or by an instruction, and is used
// only where every path has passed that definition.
type Reg int

// A Func is a function. It starts at block 0, which has no parameters.
type Func struct {
	Name string `json:"name"`
	Pos  Pos    `json:"pos,omitzero"`

	// The first Params registers hold the arguments, the receiver first, and the
	// next Captures registers hold what an [OpClosure] bound.
	Params   int      `json:"params,omitempty"`
	Captures int      `json:"captures,omitempty"`
	Regs     []TypeID `json:"regs,omitempty"`
	Blocks   []Block  `json:"blocks"`

	// Recover is the block at which the function resumes after a deferred call
	// has recovered a panic. It may use the registers that block 0 defines before
	// its first defer. A function that can have deferred calls must have one;
	// otherwise it is 0.
	Recover int `json:"recover,omitempty"`

	// Wrapper marks a function that only forwards to another, such as a method
	// value. If it is called by a defer, its callees count as called by that defer.
	Wrapper bool `json:"wrapper,omitempty"`
}

// A Block is straight-line code. Its last instruction, and no other, is a terminator.
type Block struct {
	Params []Reg   `json:"params,omitempty"`
	Instrs []Instr `json:"instrs"`
}

// An Edge leads to a block and gives all its parameters their values at once.
type Edge struct {
	Block int   `json:"block"`
	Args  []Reg `json:"args,omitempty"`
}

// An Instr is one instruction. Its [Op] says which of the other fields it uses.
type Instr struct {
	Op    Op     `json:"op"`
	Dst   []Reg  `json:"dst,omitempty"`
	Args  []Reg  `json:"args,omitempty"`
	Index int    `json:"index,omitempty"`
	Text  string `json:"text,omitempty"`
	Edges []Edge `json:"edges,omitempty"`
	Pos   Pos    `json:"pos,omitzero"`
}

// A Pos is a source line. The zero Pos is no position.
type Pos struct {
	File int `json:"file"` // an index into [Program.Files]
	Line int `json:"line"`
}

// Where returns pos as "file:line", or "?" if there is no position.
func (p *Program) Where(pos Pos) string {
	if pos.Line == 0 {
		return "?"
	}
	return fmt.Sprintf("%s:%d", p.Files[pos.File], pos.Line)
}
