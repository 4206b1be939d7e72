package replay

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A trace keeps the first traceHead visits, and the last traceTail in a ring.
const (
	traceHead = 200
	traceTail = 800
)

type trace struct {
	goal   string // the obligation at which it ends
	ended  bool
	count  int
	last   *visit
	visits [traceHead + traceTail]visit
}

type visit struct {
	pos   ir.Pos
	fn    *function
	depth int
	event string
}

func (t *trace) restart() { t.count, t.last = 0, nil }

func (t *trace) slot(nth int) *visit {
	if nth >= traceHead {
		nth = traceHead + (nth-traceHead)%traceTail
	}
	return &t.visits[nth]
}

func (t *trace) visit(f *frame) {
	if t.ended || f.caller == nil || t.last != nil && t.last.pos == f.pos && t.last.depth == f.depth {
		return
	}
	t.last = t.slot(t.count)
	*t.last = visit{pos: f.pos, fn: f.fn, depth: f.depth}
	t.count++
}

// event says what happened on the line that is being visited.
func (t *trace) event(text string) {
	const maxText = 400
	switch {
	case t.ended || t.last == nil:
	case t.last.event == "":
		t.last.event = fmt.Sprintf("%.*s", maxText, text)
	case len(t.last.event) < maxText:
		t.last.event += fmt.Sprintf("; %.*s", maxText, text)
	}
}

// reach records that an obligation was violated or covered.
func (t *trace) reach(name, how string) {
	t.event(how + " " + name)
	t.ended = t.ended || name == t.goal
}

func (t *trace) render(p *ir.Program) []Step {
	var steps []Step
	for nth := 0; nth < t.count; nth++ {
		skipped := 0
		if nth == traceHead {
			skipped = max(0, t.count-len(t.visits))
			nth += skipped
		}
		v := t.slot(nth)
		steps = append(steps, Step{p.Files[v.pos.File], v.pos.Line, v.fn.Name, v.depth - 1, v.event, skipped})
	}
	return steps
}
