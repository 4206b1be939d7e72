package htmlreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// How many of a trace's last steps the page shows. The rest are in the bundle.
const (
	failureSteps = 200
	mutantSteps  = 80
	coverSteps   = 40
)

type page struct {
	*bundle.Report
	Tallies  []tally
	Problems []*row
	Packages []*pkg
	Mutants  []mutant // those that are not killed come first
	Files    []*source
}

type tally struct {
	Count         int
	Status, Label string
}

type pkg struct {
	Path      string
	Harnesses []*harness
}

type harness struct {
	*bundle.Harness
	ID     string
	Status verdict.Status // the gravest among its rows
	Rows   []*row
}

type row struct {
	*bundle.Obligation
	ID    string
	Place place
	Run   *run
}

type mutant struct {
	*bundle.Mutant
	ID    string
	Lines []diffLine
	Run   *run
}

type diffLine struct{ Class, Text string }

func newPage(r *bundle.Report, files bundle.Reader) (*page, error) {
	lib, err := newLibrary(r, files)
	if err != nil {
		return nil, err
	}
	p := &page{Report: r, Files: lib.listed}
	if err := p.addObligations(lib); err != nil {
		return nil, err
	}
	if err := p.addMutants(lib); err != nil {
		return nil, err
	}
	p.tally()
	return p, nil
}

var gravity = []verdict.Status{verdict.Covered, verdict.Proved, verdict.Unknown, verdict.Vacuous, verdict.Refuted}

func (p *page) addObligations(lib *library) error {
	harnesses, packages := map[bundle.HarnessID]*harness{}, map[string]*pkg{}
	for i := range p.Harnesses {
		h := &harness{Harness: &p.Harnesses[i], ID: fmt.Sprint("h", i)}
		if packages[h.Package] == nil {
			packages[h.Package] = &pkg{Path: h.Package}
			p.Packages = append(p.Packages, packages[h.Package])
		}
		harnesses[h.HarnessID] = h
		packages[h.Package].Harnesses = append(packages[h.Package].Harnesses, h)
	}
	for i := range p.Obligations {
		o := &p.Obligations[i]
		h := harnesses[o.HarnessID]
		if h == nil {
			return fmt.Errorf("obligation %q belongs to no listed harness", o.Name)
		}
		r, steps := &row{Obligation: o, ID: fmt.Sprint("o", i), Place: lib.locate(o.Where)}, coverSteps
		if !o.Passed() {
			p.Problems, steps = append(p.Problems, r), failureSteps
		}
		var err error
		if r.Run, err = lib.run(o.Evidence, steps, nil); err != nil {
			return err
		}
		if slices.Index(gravity, o.Status) > slices.Index(gravity, h.Status) {
			h.Status = o.Status
		}
		h.Rows = append(h.Rows, r)
	}
	slices.SortStableFunc(p.Problems, func(a, b *row) int {
		return slices.Index(gravity, b.Status) - slices.Index(gravity, a.Status)
	})
	return nil
}

func (p *page) addMutants(lib *library) error {
	var killed []mutant
	for i := range p.Report.Mutants {
		m := mutant{Mutant: &p.Report.Mutants[i], ID: fmt.Sprint("m", i)}
		diff, err := lib.lines(m.Diff)
		if err != nil {
			return err
		}
		m.Lines = classify(diff)
		if m.Run, err = lib.run(m.Evidence, mutantSteps, m.Mutant); err != nil {
			return err
		}
		if m.Status == bundle.Killed {
			killed = append(killed, m)
		} else {
			p.Mutants = append(p.Mutants, m)
		}
	}
	p.Mutants = append(p.Mutants, killed...)
	return nil
}

func classify(diff []string) []diffLine {
	lines, inHunk := make([]diffLine, len(diff)), false
	for i, text := range diff {
		lines[i].Text = text
		switch {
		case strings.HasPrefix(text, "@@"):
			lines[i].Class, inHunk = "dim", true
		case !inHunk:
			lines[i].Class = "dim"
		case strings.HasPrefix(text, "+"):
			lines[i].Class = "added"
		case strings.HasPrefix(text, "-"):
			lines[i].Class = "removed"
		}
	}
	return lines
}

func (p *page) tally() {
	obligations, mutants := map[verdict.Status]int{}, map[bundle.MutantStatus]int{}
	for _, o := range p.Obligations {
		obligations[o.Status]++
	}
	for _, m := range p.Mutants {
		mutants[m.Status]++
	}
	for _, status := range []verdict.Status{verdict.Refuted, verdict.Vacuous, verdict.Unknown, verdict.Proved, verdict.Covered} {
		if n := obligations[status]; n > 0 {
			p.Tallies = append(p.Tallies, tally{n, string(status), string(status)})
		}
	}
	for _, status := range []bundle.MutantStatus{bundle.Survived, bundle.Invalid, bundle.Undecided, bundle.Killed} {
		noun := "mutants "
		if mutants[status] == 1 {
			noun = "mutant "
		}
		if n := mutants[status]; n > 0 {
			p.Tallies = append(p.Tallies, tally{n, string(status), noun + string(status)})
		}
	}
}
