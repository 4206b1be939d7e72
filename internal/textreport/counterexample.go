package textreport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/mutate"
	"github.com/checkrelay/checkrelay/internal/visible"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// The most that is shown of one run. The bundle has the rest.
const (
	shownInputs = 100
	shownSteps  = 24
	shownLines  = 60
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
	// A harness that compares with a model can end in many steps of its own.
	end, lines := last(steps, shownSteps), distinct(source.underTest(steps))
	switch {
	case len(end) == len(steps):
		p.row("", "  the way there:")
	case len(lines) == 0 || 2*len(source.underTest(end)) >= len(end):
		p.row("", "  the way there, its last %d steps:", shownSteps)
		steps = end
	case len(lines) > shownLines:
		p.row("", "  the way through the code under test, its last %d lines, each once:", shownLines)
		steps = last(lines, shownLines)
	default:
		p.row("", "  the way through the code under test, each line once:")
		steps = lines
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

func last(steps []replay.Step, n int) []replay.Step { return steps[max(len(steps)-n, 0):] }

// distinct keeps the first step on each line.
func distinct(steps []replay.Step) []replay.Step {
	seen := map[replay.Step]bool{}
	return slices.DeleteFunc(steps, func(step replay.Step) bool {
		line := replay.Step{File: step.File, Line: step.Line}
		again := seen[line]
		seen[line] = true
		return again
	})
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

// underTest returns the steps in the code that mutate would change: not in harnesses, mocks or models.
func (s sourceLines) underTest(steps []replay.Step) (kept []replay.Step) {
	tested := map[string]bool{}
	for _, step := range steps {
		if _, known := tested[step.File]; !known {
			source := s.Report.Sources[step.File]
			text, _ := s.Files.ReadFile(source.File)
			tested[step.File] = source.Path != "" && mutate.Scope{}.Includes(source.Path, text)
		}
		if tested[step.File] {
			kept = append(kept, step)
		}
	}
	return kept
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
