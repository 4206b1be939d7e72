package htmlreport

import (
	"fmt"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// A run is a witness, and what replaying it showed.
type run struct {
	bundle.Evidence
	Inputs   []witness.Input
	Choices  []witness.Choice
	Violated []replay.Violation
	Steps    []step
	Earlier  int             // steps before those
	Control  *replay.Outcome // of a mutant's witness on the original
}

type step struct {
	replay.Step
	Place   place
	Text    string
	Outside bool // the module
}

// run returns the run of the evidence with its last steps, or nil if it has no witness.
// The mutant is the one that it ran on, if any.
func (lib *library) run(e bundle.Evidence, steps int, m *bundle.Mutant) (*run, error) {
	if e.Witness == "" {
		return nil, nil
	}
	data, err := lib.files.ReadFile(e.Witness)
	if err != nil {
		return nil, err
	}
	w, err := witness.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Witness, err)
	}
	r := &run{Evidence: e, Inputs: w.Inputs, Choices: w.Choices}
	if m != nil && m.Control != "" {
		if r.Control, err = bundle.ReadJSON[*replay.Outcome](lib.files, m.Control); err != nil {
			return nil, err
		}
	}
	if e.Trace == "" {
		return r, nil
	}
	outcome, err := bundle.ReadJSON[replay.Outcome](lib.files, e.Trace)
	if err != nil {
		return nil, err
	}
	r.Violated = outcome.Violated
	first := max(0, len(outcome.Trace)-steps)
	for _, s := range outcome.Trace[:first] {
		r.Earlier += 1 + s.Skipped
	}
	for _, s := range outcome.Trace[first:] {
		shown, err := lib.step(s, m)
		if err != nil {
			return nil, err
		}
		r.Steps = append(r.Steps, shown)
	}
	return r, nil
}

func (lib *library) step(s replay.Step, m *bundle.Mutant) (step, error) {
	const maxText = 200
	shown := step{Step: s, Place: lib.locate(fmt.Sprintf("%s:%d", s.File, s.Line)), Outside: lib.byKey[s.File] == nil}
	file := lib.report.Sources[s.File].File
	if m != nil && m.Changes == s.File {
		file, shown.Place.Anchor = m.Source, "" // the listing is of the original
	}
	lines, err := lib.lines(file)
	shown.Text = s.Func
	if 1 <= s.Line && s.Line <= len(lines) {
		shown.Text = fmt.Sprintf("%.*s", maxText, strings.TrimSpace(lines[s.Line-1]))
	}
	return shown, err
}
