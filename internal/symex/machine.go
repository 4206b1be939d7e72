package symex

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// Limits that keep one execution within about a gibibyte.
const (
	maxSteps     = 20_000_000
	maxTerms     = 1_000_000
	maxObjects   = 3_000_000
	maxCallDepth = 20_000
)

// A machine executes one program. Its state is that of the paths being run now.
type machine struct {
	*term.Graph
	state

	ctx         context.Context
	program     *ir.Program
	exploration verdict.Exploration
	summary     Summary

	functions map[string]*function
	zeros     []value
	ranges    []term.Interval // of each integer type
	literals  map[string]*array

	frame   *frame
	pos     ir.Pos
	loops   []*loopRun
	objects int64
	steps   int

	generations   int64 // see roomy
	pendingDefers int
	// survivors are the inputs whose run has not ended so far, on any path.
	survivors *term.Term
	// panics counts the times that inputs left for a deferred call. While it stands
	// still, paths that part and meet again add up to what they were.
	panics int

	unwind      int // set by the harness; 0 if not
	obligations map[string]*Obligation
	asserted    map[ir.Pos]bool
	ends        map[*Obligation]bool // the obligations that any complete run reaches
	symbols     int
	output      strings.Builder
}

func newMachine(ctx context.Context, program *ir.Program, exploration verdict.Exploration) *machine {
	m := &machine{
		Graph:       new(term.Graph),
		state:       state{path: &path{cond: term.True, guard: term.True}, checksOverflow: term.False},
		survivors:   term.True,
		ctx:         ctx,
		program:     program,
		exploration: exploration,
		summary:     Summary{Notes: map[string]*term.Term{}, OutputComplete: true},
		functions:   map[string]*function{},
		zeros:       make([]value, len(program.Types)),
		ranges:      make([]term.Interval, len(program.Types)),
		literals:    map[string]*array{},
		obligations: map[string]*Obligation{},
		asserted:    map[ir.Pos]bool{},
		ends:        map[*Obligation]bool{},
	}
	for id, t := range program.Types {
		if t.Kind == ir.Int {
			m.ranges[id] = term.Bits(t.Bits, t.Signed)
		}
	}
	for _, f := range program.Funcs {
		m.functions[f.Name] = &function{Func: f}
	}
	for _, global := range program.Globals {
		m.allocate(m.zero(global.Type))
	}
	m.ends[m.obligation(ir.NoTrap, verdict.Assertion)] = true
	m.ends[m.obligation(ir.Coverage, verdict.Assertion)] = true
	return m
}

// spend counts a step of work, and gives up when there has been too much.
func (m *machine) spend() {
	if m.steps++; m.steps%1024 != 0 {
		return
	}
	switch {
	case m.ctx.Err() != nil:
		m.giveUp(context.Cause(m.ctx).Error())
	case m.steps > maxSteps:
		m.giveUp(fmt.Sprintf("more than %d steps", maxSteps))
	case m.Size() > maxTerms:
		m.giveUp(fmt.Sprintf("more than %d terms", maxTerms))
	case m.objects > maxObjects:
		m.giveUp(fmt.Sprintf("more than %d allocations", maxObjects))
	}
}

// giveUp blames the running loop that has gone round most often.
func (m *machine) giveUp(why string) {
	place := "at " + m.program.Where(m.pos)
	if len(m.loops) > 0 {
		busiest := slices.MaxFunc(m.loops, func(a, b *loopRun) int { return a.rounds - b.rounds })
		place = "in the loop at " + m.program.Where(busiest.pos)
	}
	panic(abort{fmt.Errorf("gave up %s: %s", place, why)})
}

// stopIf stops following the inputs for which cond holds.
func (m *machine) stopIf(cond *term.Term, stop Stop) {
	if stop.When = m.finishIf(cond); stop.When != term.False {
		m.summary.Stops = append(m.summary.Stops, stop)
	}
}

func (m *machine) unsupportedIf(cond *term.Term, what string) {
	if cond != term.False {
		m.stopIf(cond, Stop{Reason: "unsupported: " + what + " at " + m.place()})
	}
}

// place names the current line and, if that is in another package, the line of the
// harness's own package that led there.
func (m *machine) place() string {
	own := func(pos ir.Pos) bool {
		return pos.Line != 0 && strings.HasPrefix(m.program.Files[pos.File], m.program.Package)
	}
	for f := m.frame; f != nil && !own(m.pos); f = f.caller {
		if own(f.calledAt) {
			return m.program.Where(m.pos) + ", reached from " + m.program.Where(f.calledAt)
		}
	}
	return m.program.Where(m.pos)
}

func (m *machine) summarize() *Summary {
	coverage := m.obligations[ir.Coverage]
	for _, stop := range m.summary.Stops {
		coverage.Violation = m.Or(coverage.Violation, stop.When)
	}
	anyEnd := m.Or(m.guard(), m.Or(m.obligations[ir.NoTrap].Violation, coverage.Violation))
	m.addUnreached()
	for _, o := range m.summary.Obligations {
		if m.ends[o] {
			o.Reach = m.Or(o.Reach, anyEnd)
		}
	}
	m.summary.Graph, m.summary.Lines, m.summary.Output = m.Graph, m.reachedLines(), m.output.String()
	summary := m.summary
	return &summary
}

func (m *machine) reachedLines() []ir.Pos {
	var lines []ir.Pos
	for _, f := range m.functions {
		for b, count := range f.reached {
			for _, instr := range f.Blocks[b].Instrs[:count] {
				if instr.Pos.Line != 0 {
					lines = append(lines, instr.Pos)
				}
			}
		}
	}
	slices.SortFunc(lines, func(a, b ir.Pos) int { return cmp.Or(a.File-b.File, a.Line-b.Line) })
	return slices.Compact(lines)
}
