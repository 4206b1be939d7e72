package ir

import (
	"fmt"
	"strings"
)

// String lists a valid program in the notation that documents each [Op].
func (p *Program) String() string {
	var out strings.Builder
	for i, global := range p.Globals {
		fmt.Fprintf(&out, "global <%d> %s %s\n", i, global.Name, p.Types[global.Type].Name)
	}
	for _, f := range p.Funcs {
		fmt.Fprintf(&out, "\nfunc %s (%d parameters, %d captures)\n", f.Name, f.Params, f.Captures)
		for i, block := range f.Blocks {
			fmt.Fprintf(&out, "b%d%s:\n", i, registers(block.Params))
			for _, instr := range block.Instrs {
				fmt.Fprintf(&out, "\t%s\t; %s\n", instr, p.Where(instr.Pos))
			}
		}
	}
	return out.String()
}

// String returns the instruction in the notation that documents each [Op].
func (i Instr) String() string {
	text := string(i.Op)
	if len(i.Dst) > 0 {
		text = registers(i.Dst)[1:] + " = " + text
	}
	if i.Text != "" {
		text += fmt.Sprintf(" %q", i.Text)
	}
	if i.Index != 0 || i.Op == OpField || i.Op == OpFieldAddr || i.Op == OpGlobal {
		text += fmt.Sprintf(" <%d>", i.Index)
	}
	text += registers(i.Args)
	for _, edge := range i.Edges {
		text += fmt.Sprintf(" -> b%d%s", edge.Block, registers(edge.Args))
	}
	return text
}

func registers(regs []Reg) string {
	var out strings.Builder
	for _, reg := range regs {
		fmt.Fprintf(&out, " r%d", reg)
	}
	return out.String()
}
