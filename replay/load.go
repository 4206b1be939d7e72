package replay

import (
	"fmt"
	"math"
	"strconv"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A Program is the IR of one harness, ready to run.
type Program struct {
	ir    *ir.Program
	types []*dataType
	funcs map[string]*function
	entry *function
}

// A dataType is an IR type with its layout in cells.
type dataType struct {
	*ir.Type
	elem    *dataType
	fields  []*dataType
	offsets []int64 // of the fields
	width   int64   // 1, but for a struct or an array; -1 until it is known
}

func (t *dataType) isAggregate() bool { return t.Kind == ir.Struct || t.Kind == ir.Array }

type function struct {
	*ir.Func
	regs   []*dataType
	blocks [][]instruction
}

// An instruction is an IR instruction with its names resolved.
type instruction struct {
	*ir.Instr
	execute  operation
	constant value     // of a const
	callee   *function // of a call or a closure
}

// Load reads and validates a harness's saved IR.
func Load(irJSON []byte) (*Program, error) {
	source, err := ir.Decode(irJSON)
	if err != nil {
		return nil, err
	}
	p := &Program{ir: source, types: layOut(source.Types), funcs: map[string]*function{}}
	for _, f := range source.Funcs {
		p.funcs[f.Name] = &function{Func: f}
	}
	for _, f := range source.Funcs {
		if err := p.resolve(p.funcs[f.Name]); err != nil {
			return nil, fmt.Errorf("malformed IR: function %q: %w", f.Name, err)
		}
	}
	p.entry = p.funcs[source.Entry]
	return p, nil
}

func layOut(source []ir.Type) []*dataType {
	types := make([]*dataType, len(source))
	for id := range source {
		types[id] = &dataType{Type: &source[id], width: -1}
	}
	for _, t := range types {
		t.elem = types[t.Elem]
		for _, field := range t.Fields {
			t.fields = append(t.fields, types[field.Type])
		}
	}
	for _, t := range types {
		t.measure()
	}
	return types
}

// tooWide is where widths saturate. No budget allows a value that wide.
const tooWide = 1 << 60

func (t *dataType) measure() int64 {
	if t.width >= 0 {
		return t.width
	}
	switch t.Kind {
	case ir.Array:
		t.width = product(t.Len, t.elem.measure())
	case ir.Struct:
		t.width = 0
		for _, field := range t.fields {
			t.offsets = append(t.offsets, t.width)
			t.width = min(t.width+field.measure(), tooWide)
		}
	default:
		t.width = 1
	}
	return t.width
}

// product multiplies two counts, and saturates at tooWide.
func product(a, b int64) int64 {
	if b != 0 && a > tooWide/b {
		return tooWide
	}
	return a * b
}

func (p *Program) resolve(f *function) error {
	for _, id := range f.Regs {
		f.regs = append(f.regs, p.types[id])
	}
	for _, block := range f.Blocks {
		instrs := make([]instruction, len(block.Instrs))
		for i := range instrs {
			in := instruction{Instr: &block.Instrs[i], execute: operations[block.Instrs[i].Op]}
			switch {
			case in.execute == nil:
				return fmt.Errorf("unknown instruction %q", in.Op)
			case in.Op == ir.OpCall || in.Op == ir.OpClosure:
				in.callee = p.funcs[in.Text]
			case in.Op == ir.OpConst:
				var err error
				if in.constant, err = parseConstant(f.regs[in.Dst[0]], in.Text); err != nil {
					return fmt.Errorf("%.40q is not a constant of type %q", in.Text, f.regs[in.Dst[0]].Name)
				}
			}
			instrs[i] = in
		}
		f.blocks = append(f.blocks, instrs)
	}
	return nil
}

func parseConstant(t *dataType, text string) (value, error) {
	switch t.Kind {
	case ir.Bool:
		b, err := strconv.ParseBool(text)
		return boolValue(b), err
	case ir.Int:
		return parseInt(t, text)
	case ir.Float:
		x, err := strconv.ParseFloat(text, t.Bits)
		return value{bits: math.Float64bits(x)}, err
	}
	s, err := strconv.Unquote(text)
	return value{ref: s}, err
}

func parseInt(t *dataType, text string) (value, error) {
	if t.Signed {
		n, err := strconv.ParseInt(text, 10, t.Bits)
		return value{bits: uint64(n)}, err
	}
	n, err := strconv.ParseUint(text, 10, t.Bits)
	return value{bits: n}, err
}
