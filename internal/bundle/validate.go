package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/checkrelay/checkrelay/internal/verdict"
)

// validate checks the report's shape: known words, names that are used once, and
// references that lead somewhere. Whether it is true is for an audit to say.
func (r *Report) validate() error {
	if r.Format != Format {
		return fmt.Errorf(`"format" is %d, not %d`, r.Format, Format)
	}
	if s := r.Shard; s != (Shard{}) && (s.Index < 1 || s.Index > s.Count) {
		return fmt.Errorf("there is no shard %d/%d", s.Index, s.Count)
	}
	errs := []error{oneOf("the run's status", r.Status, Passed, Failed, Incomplete)}
	seen := map[string]bool{}
	once := func(format string, args ...any) string {
		what := fmt.Sprintf(format, args...)
		if seen[what] {
			errs = append(errs, fmt.Errorf("%s is listed twice", what))
		}
		seen[what] = true
		return what
	}

	harnesses := map[HarnessID]bool{}
	for _, h := range r.Harnesses {
		once("harness %q", h.HarnessID)
		harnesses[h.HarnessID] = true
	}
	for _, o := range r.Obligations {
		what := once("obligation %q of %q", o.Name, o.HarnessID)
		errs = append(errs,
			oneOf("the kind of "+what, o.Kind, verdict.Assertion, verdict.Cover),
			oneOf("the status of "+what, o.Status, verdict.Proved, verdict.Covered, verdict.Refuted, verdict.Vacuous, verdict.Unknown))
		if !harnesses[o.HarnessID] {
			errs = append(errs, fmt.Errorf("%s belongs to no listed harness", what))
		}
	}
	for _, m := range r.Mutants {
		what := once("mutant %q", m.Name)
		errs = append(errs, oneOf("the status of "+what, m.Status, Killed, Survived, Undecided, Invalid))
		if m.Witness != "" && !harnesses[m.HarnessID] {
			errs = append(errs, fmt.Errorf("%s belongs to no listed harness", what))
		}
	}
	for _, c := range r.ClaimDetails {
		once("claim %q", c.Name)
	}
	for _, folder := range r.Selection.Folders {
		if !fs.ValidPath(folder) {
			errs = append(errs, fmt.Errorf("%q is not a folder inside the module", folder))
		}
	}
	for _, name := range r.Files() {
		errs = append(errs, checkName(name))
	}
	return errors.Join(errs...)
}

func oneOf[T ~string](what string, got T, allowed ...T) error {
	if slices.Contains(allowed, got) {
		return nil
	}
	return fmt.Errorf("%s is %q, not one of %q", what, got, allowed)
}

// checkUnambiguous checks that other programs read in data what was decoded from it.
// Go's decoder ignores case, so it would let a later "Status" overrule "status".
func checkUnambiguous(data []byte, decoded *Report) error {
	var theirs, ours any
	if err := errors.Join(json.Unmarshal(data, &theirs), json.Unmarshal(JSON(decoded), &ours)); err != nil {
		return err
	}
	if !agree(theirs, ours) {
		return errors.New("it is ambiguous: some key has a stray null, or two values")
	}
	return nil
}

// agree compares two JSON values, less the keys that only one of them has.
func agree(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		for key := range a {
			if other, shared := b[key]; shared && !agree(a[key], other) {
				return false
			}
		}
		return ok
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, agree)
	}
	return a == b
}
