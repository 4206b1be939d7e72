package textreport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/visible"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// The most that is shown of one run. The bundle has the rest.
const (
	shownInputs = 40
	shownSteps  = 24
)

// Counterexample prints where a witness violates or meets an obligation, its
// inputs and the way there. The mutant is the one that it runs on, or nil.
func (p Printer) Counterexample(obligation string, e bundle.Evidence, mutant *bundle.Mutant) {
	w, outcome, err := p.readRun(e)
	if err != nil {
		p.row("", "  %v", err)
		return
	}
	source := sourceLines{Printer: p, mutant: mutant, lines: map[string][]string{}}
	if i := slices.IndexFunc(outcome.Violated, func(v replay.Violation) bool { return v.Name == obligation }); i >= 0 {
		violation := outcome.Violated[i]
		p.row("", "  at %s: %s", p.where(violation.Where), source.at(split(violation.Where)))
		if violation.Detail != "" {
			p.row("", "  %s", violation.Detail)
		}
	}
	p.inputs(w)
	p.way(outcome.Trace, source)
}

func (p Printer) readRun(e bundle.Evidence) (*witness.Witness, replay.Outcome, error) {
	outcome, err := bundle.ReadJSON[replay.Outcome](p.Files, e.Trace)
	if err != nil {
		return nil, outcome, err
	}
	data, err := p.Files.ReadFile(e.Witness)
	if err != nil {
		return nil, outcome, err
	}
	w, err := witness.Decode(data)
	return w, outcome, err
}

func (p Printer) inputs(w *witness.Witness) {
	if len(w.Inputs) > 0 {
		p.row("", "  inputs:")
	}
	for _, input := range w.Inputs[:min(len(w.Inputs), shownInputs)] {
		p.row("", "    %s = %s", visible.Line(input.Name), input.Value())
	}
	if more := len(w.Inputs) - shownInputs; more > 0 {
		p.row("", "    and %d more", more)
	}
	if len(w.Choices) > 0 {
		p.row("", "  it depends on choices that Go leaves open:")
	}
	for _, choice := range w.Choices[:min(len(w.Choices), shownInputs)] {
		p.row("", "    %s at %s = %d", choice.Kind, p.where(choice.Where), choice.Value)
	}
}

// way prints the end of a trace, less its steps through other modules and the standard library.
func (p Printer) way(trace []replay.Step, source sourceLines) {
	var steps []replay.Step
	for i, step := range trace {
		if p.Report.Sources[step.File].Path != "" || i == len(trace)-1 {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return
	}
	if len(steps) > shownSteps {
		p.row("", "  the way there, its last %d steps:", shownSteps)
		steps = steps[len(steps)-shownSteps:]
	} else {
		p.row("", "  the way there:")
	}
	places, widest, shallowest := make([]string, len(steps)), 0, steps[0].Depth
	for i, step := range steps {
		places[i] = p.where(fmt.Sprintf("%s:%d", step.File, step.Line))
		widest, shallowest = max(widest, len(places[i])), min(shallowest, step.Depth)
	}
	for i, step := range steps {
		indent := strings.Repeat("  ", min(max(step.Depth-shallowest, 0), 8))
		p.row("", "    %-*s  %s%s", widest, places[i], indent, source.at(step.File, step.Line))
	}
}

// where shortens a "file:line" of the module to a path from its root.
func (p Printer) where(where string) string {
	file, line := split(where)
	if path := p.Report.Sources[file].Path; path != "" {
		return fmt.Sprintf("%s:%d", path, line)
	}
	return where
}

func split(where string) (file string, line int) {
	colon := strings.LastIndexByte(where, ':')
	line, _ = strconv.Atoi(where[colon+1:])
	return where[:max(colon, 0)], line
}

// sourceLines gives the text that one run went through.
type sourceLines struct {
	Printer
	mutant *bundle.Mutant
	lines  map[string][]string
}

func (s sourceLines) at(file string, line int) string {
	if s.lines[file] == nil {
		name := s.Report.Sources[file].File
		if s.mutant != nil && s.mutant.Changes == file {
			name = s.mutant.Source
		}
		text, _ := s.Files.ReadFile(name)
		s.lines[file] = strings.Split(string(text), "\n")
	}
	if line < 1 || line > len(s.lines[file]) {
		return ""
	}
	return fmt.Sprintf("%.160s", strings.TrimSpace(s.lines[file][line-1]))
}
