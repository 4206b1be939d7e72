package verify

import (
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/internal/symex"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// describeInputs gives one range for all the draws of a name and a kind.
func describeInputs(draws []symex.Draw) []verdict.Range {
	var groups []inputGroup
	for _, d := range draws {
		i := slices.IndexFunc(groups, func(g inputGroup) bool { return g.name == d.Name && g.kind == d.Kind })
		if i < 0 {
			i, groups = len(groups), append(groups, inputGroup{name: d.Name, kind: d.Kind, values: d.Value.Interval})
		}
		g := &groups[i]
		g.values = g.values.Hull(d.Value.Interval)
		g.dependent = g.dependent || d.Hi != nil && (d.Lo.Op != term.Const || d.Hi.Op != term.Const)
	}
	var ranges []verdict.Range
	for _, g := range groups {
		ranges = append(ranges, verdict.Range{Name: g.name, Values: g.String()})
	}
	return ranges
}

type inputGroup struct {
	name      string
	kind      symex.DrawKind
	values    term.Interval
	dependent bool
}

func (g inputGroup) String() string {
	switch g.kind {
	case symex.BoolDraw:
		return "any bool"
	case symex.HistoryDraw:
		return "any bytes, of any length"
	case symex.HiddenDraw:
		return "any that Go allows"
	}
	text := fmt.Sprintf("%s..%s", g.values.Lo, g.values.Hi)
	switch bits, signed := g.values.Width(); {
	case g.kind == symex.IntDraw && slices.Contains([]int{16, 32, 64}, bits) && g.values.Contains(term.Bits(bits, signed)):
		text = fmt.Sprintf("any uint%d", bits)
		if signed {
			text = fmt.Sprintf("any int%d", bits)
		}
	case g.values.Lo.Cmp(g.values.Hi) == 0:
		text = g.values.Lo.String()
	}
	if g.kind == symex.BytesDraw {
		text += " bytes"
	}
	if g.dependent {
		text += ", as earlier inputs allow"
	}
	return text
}
