package audit

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/mutant"
)

// sourceCheck compares a bundle with a checkout.
type sourceCheck struct {
	*auditor
	checkout        *checkout.Checkout
	same, different int // IR files
}

// source derives the IR, the mutants and the claims again from a checkout.
func (a *auditor) source(ctx context.Context) ([]string, error) {
	if a.Source == "" {
		a.skipped("source to IR: the IR, the cuts and the claims' declarations are taken as saved; use --source")
		return nil, nil
	}
	if _, err := os.Stat(filepath.Join(a.Source, "go.mod")); err != nil {
		return nil, fmt.Errorf("--source needs the root of a module: %w", err)
	}
	target := a.report.Target
	config := load.Config{Dir: a.Source, Tags: target.Tags, Env: append(os.Environ(), "GOOS="+target.OS, "GOARCH="+target.Arch)}
	var patterns []string
	for _, folder := range a.report.Selection.Folders {
		patterns = append(patterns, "./"+folder)
	}
	c, err := checkout.Open(ctx, config, patterns...)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", a.Source, err)
	}
	if c.Target.Module != target.Module {
		a.problem("the bundle is about the module %s, and the checkout holds %s", target.Module, c.Target.Module)
		return nil, nil
	}

	s := &sourceCheck{auditor: a, checkout: c}
	s.texts()
	s.harnesses()
	if err := s.mutants(); err != nil {
		return nil, err
	}
	if err := s.claims(); err != nil {
		return nil, err
	}
	if s.different > 0 {
		a.undecided("source to IR: %d IR files are not what this checker derives with %s; the bundle is from %s with %s",
			s.different, c.GoVersion, a.report.Tools.Checker, a.report.Tools.Go)
	}
	return []string{fmt.Sprintf("source to IR: %d derived again, byte for byte; the sources, mutants, claims and cuts are the checkout's", s.same)}, nil
}

func (s *sourceCheck) sameTools() bool {
	return s.ownVersion() && s.checkout.GoVersion == s.report.Tools.Go
}

func (s *sourceCheck) holds(file string, want []byte) bool {
	saved, err := s.folder.ReadFile(file)
	return err == nil && bytes.Equal(saved, want)
}

func (s *sourceCheck) texts() {
	for name, saved := range s.report.Sources {
		found, _ := s.checkout.Source(name)
		inModule := saved.Path != "" || found.Path != ""
		if (inModule || s.sameTools()) && (found.Path != saved.Path || !s.holds(saved.File, found.Text)) {
			s.problem("the checkout's %s is not the saved %s", name, saved.File)
		}
	}
}

func (s *sourceCheck) harnesses() {
	for _, h := range s.report.Harnesses {
		s.compareIR(s.checkout, h.HarnessID, h.IR)
	}
	for _, h := range s.checkout.Harnesses {
		listed := s.report.Harness(h.HarnessID) != nil
		filtered := s.report.Selection.Run != "" || s.report.Shard.Count > 1
		if !listed && (!filtered || !slices.Contains(s.report.Skipped.Harnesses, h.HarnessID)) {
			s.problem("the report leaves out the harness %s", h.HarnessID)
		}
	}
}

func (s *sourceCheck) compareIR(c *checkout.Checkout, id bundle.HarnessID, file string) {
	h, ok := c.Harness(id)
	if !ok {
		s.problem("the checkout has no harness %s", id)
		return
	}
	switch lowered, err := c.Lower(h); {
	case err != nil:
		s.problem("the source of %s: %v", file, err)
	case s.holds(file, lowered.IR):
		s.same++
	case s.sameTools():
		s.problem("%s is not the IR that the checkout gives", file)
	default:
		s.different++
	}
}

func (s *sourceCheck) mutants() error {
	for _, m := range s.report.Mutants {
		if m.IR != "" {
			if err := s.mutantIR(m); err != nil {
				s.problem("mutant %s: %v", m.Name, err)
			}
		}
	}
	if s.report.Selection.Mutation != nil {
		s.skipped("source to mutants: that the report lists every mutant which the source gives rise to")
		return nil
	}
	defined, err := s.checkout.Mutants()
	if err != nil {
		return err
	}
	for _, m := range s.report.Mutants {
		i := slices.IndexFunc(defined, func(d mutant.Mutant) bool { return d.Name == m.Name })
		if i < 0 || m.Status != bundle.Invalid && !s.isDefinedBy(m, defined[i]) {
			s.problem("the checkout does not define the mutant %s as the report has it", m.Name)
		}
	}
	for _, d := range defined {
		if s.report.Harness(s.checkout.Aim(d)) != nil && s.report.Mutant(d.Name) == nil {
			s.problem("the report leaves out the mutant %s", d.Name)
		}
	}
	return nil
}

func (s *sourceCheck) mutantIR(m bundle.Mutant) error {
	file, _ := s.checkout.Source(m.Changes)
	text, err := s.folder.ReadFile(m.Source)
	if err != nil {
		return err
	}
	changed, err := s.checkout.With(file, text)
	if err != nil {
		return err
	}
	s.compareIR(changed, m.HarnessID, m.IR)
	return nil
}

func (s *sourceCheck) isDefinedBy(m bundle.Mutant, d mutant.Mutant) bool {
	if d.Err != nil {
		return false
	}
	file, text, err := s.checkout.Apply(d)
	return err == nil && file.Name == m.Changes && s.holds(m.Source, text) &&
		s.checkout.Aim(d) == m.HarnessID && d.Obligation == m.Obligation && d.Note == m.Note && d.Mistake == m.Mistake
}

func (s *sourceCheck) claims() error {
	if s.report.Selection.Mutation != nil && len(s.report.ClaimDetails) == 0 {
		return nil
	}
	var cuts bundle.Draft
	declared, err := s.checkout.Claims(&cuts)
	if err != nil {
		return err
	}
	unmatched := map[string]bundle.Claim{}
	for _, c := range s.report.ClaimDetails {
		c.Standing, c.Reasons = "", nil
		unmatched[c.Name] = c
	}
	for _, c := range declared {
		if !bytes.Equal(bundle.JSON(c), bundle.JSON(unmatched[c.Name])) {
			s.problem("the report does not have the claim %s as %s and the source give it", c.Name, c.Path)
		}
		delete(unmatched, c.Name)
		for _, file := range c.CutFiles {
			if found, _ := cuts.ReadFile(file); !s.holds(file, found) {
				s.differingCut(file)
			}
		}
	}
	for name := range unmatched {
		s.problem("the checkout declares no claim %s", name)
	}
	return nil
}

func (s *sourceCheck) differingCut(file string) {
	if s.sameTools() {
		s.problem("%s is not the cut that the checkout gives", file)
	} else {
		s.undecided("%s is not what this version finds in the checkout", file)
	}
}
