// Package merge joins the bundles of a run's shards into the bundle of the whole run.
package merge

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
)

// A Shard is one part of a run, and where it was read from.
type Shard struct {
	Dir string
	*bundle.Folder
}

// Files finds each file in the shard that the merged report took it from.
type Files map[string]*bundle.Folder

// ReadFile implements [bundle.Reader].
func (f Files) ReadFile(name string) ([]byte, error) {
	if f[name] == nil {
		return nil, fmt.Errorf("no shard has %s", name)
	}
	return f[name].ReadFile(name)
}

// Merge returns the report of the whole run, with the claims judged afresh. It
// refuses shards that are missing, repeated, damaged or from different runs.
func Merge(shards []Shard) (*bundle.Report, Files, error) {
	shards = slices.Clone(shards)
	slices.SortStableFunc(shards, func(a, b Shard) int { return cmp.Compare(a.Report.Shard.Index, b.Report.Shard.Index) })
	if err := checkSet(shards); err != nil {
		return nil, nil, err
	}

	first := shards[0].Report
	whole := &bundle.Report{
		Format: bundle.Format, Notice: first.Notice, Setup: first.Setup, ClaimDetails: slices.Clone(first.ClaimDetails),
		Harnesses: []bundle.Harness{}, Obligations: []bundle.Obligation{}, Mutants: []bundle.Mutant{},
		Sources: map[string]bundle.Source{},
	}
	files := Files{}
	for _, shard := range shards {
		add(whole, shard.Report)
		for _, name := range shard.Report.Files() {
			if files[name] == nil {
				files[name] = shard.Folder
			}
		}
	}
	whole.Skipped = bundle.Skipped{
		Harnesses: slices.DeleteFunc(slices.Clone(first.Skipped.Harnesses), func(id bundle.HarnessID) bool { return whole.Harness(id) != nil }),
		Mutants:   slices.DeleteFunc(slices.Clone(first.Skipped.Mutants), func(name string) bool { return whole.Mutant(name) != nil }),
	}
	slices.SortStableFunc(whole.Harnesses, func(a, b bundle.Harness) int { return compareIDs(a.HarnessID, b.HarnessID) })
	slices.SortStableFunc(whole.Obligations, func(a, b bundle.Obligation) int { return compareIDs(a.HarnessID, b.HarnessID) })
	slices.SortStableFunc(whole.Mutants, func(a, b bundle.Mutant) int { return cmp.Compare(a.Name, b.Name) })
	whole.Conclude()
	return whole, files, nil
}

func compareIDs(a, b bundle.HarnessID) int {
	return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Harness, b.Harness))
}

// add takes from part what whole lacks. Shards of generated mutants each prove every harness.
func add(whole, part *bundle.Report) {
	whole.Seconds = max(whole.Seconds, part.Seconds)
	for _, h := range part.Harnesses {
		if whole.Harness(h.HarnessID) == nil {
			whole.Harnesses = append(whole.Harnesses, h)
			whole.Obligations = append(whole.Obligations, part.Rows(h.HarnessID)...)
		}
	}
	whole.Mutants = append(whole.Mutants, part.Mutants...)
	for name, source := range part.Sources {
		whole.Sources[name] = source
	}
}

func checkSet(shards []Shard) error {
	first := shards[0]
	mutants := map[string]bool{}
	for _, shard := range shards {
		if err := checkOne(shard, first); err != nil {
			return fmt.Errorf("%s %w", shard.Dir, err)
		}
	}
	count := first.Report.Shard.Count
	for i, shard := range shards {
		switch index := shard.Report.Shard.Index; {
		case index <= i:
			return fmt.Errorf("shard %d/%d is given twice: %s and %s", index, count, shards[i-1].Dir, shard.Dir)
		case index > i+1:
			return fmt.Errorf("shard %d/%d is missing", i+1, count)
		}
		for _, m := range shard.Report.Mutants {
			if mutants[m.Name] {
				return fmt.Errorf("the mutant %s is in two shards", m.Name)
			}
			mutants[m.Name] = true
		}
	}
	if len(shards) < count {
		return fmt.Errorf("shard %d/%d is missing", len(shards)+1, count)
	}
	return nil
}

func checkOne(shard, first Shard) error {
	a, b := first.Report, shard.Report
	if b.Shard.Count == 0 {
		return errors.New("is a whole run, not a shard")
	}
	if _, problems := shard.CheckFiles(); len(problems) > 0 {
		return fmt.Errorf("is damaged: %w", problems[0])
	}
	if b.Selection.Mutation != nil && slices.ContainsFunc(b.Obligations, func(o bundle.Obligation) bool { return !o.Passed() }) {
		return errors.New("has no mutants, since a harness did not pass in it")
	}
	for _, part := range []struct {
		what string
		a, b []byte
	}{
		{"number of shards", bundle.JSON(a.Shard.Count), bundle.JSON(b.Shard.Count)},
		{"tools", bundle.JSON(a.Tools), bundle.JSON(b.Tools)},
		{"target", bundle.JSON(a.Target), bundle.JSON(b.Target)},
		{"limits", bundle.JSON(a.Limits), bundle.JSON(b.Limits)},
		{"selection", bundle.JSON(a.Selection), bundle.JSON(b.Selection)},
		{"sources, mutants or claims", []byte(a.Shard.Plan), []byte(b.Shard.Plan)},
	} {
		if !bytes.Equal(part.a, part.b) {
			return fmt.Errorf("and %s are from different runs: they differ in their %s", first.Dir, part.what)
		}
	}
	return nil
}
