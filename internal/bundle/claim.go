package bundle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A Declaration is the contents of a claim file.
type Declaration struct {
	Name        string              `json:"name" toml:"name"`
	Summary     string              `json:"summary" toml:"summary"`
	Obligations map[string][]string `json:"obligations" toml:"obligations"` // by harness
	Mutants     []string            `json:"mutants,omitempty" toml:"mutants"`
	Assumptions []string            `json:"assumptions,omitempty" toml:"assumptions"`
	TrustedBase []string            `json:"trusted_base,omitempty" toml:"trusted_base"`
	LeavesOut   []string            `json:"leaves_out,omitempty" toml:"leaves_out"`
	FalseFlags  []string            `json:"false_flags,omitempty" toml:"false_flags"`
	Cuts        *Cuts               `json:"cuts,omitempty" toml:"cuts"`
}

// Cuts declares the only functions of some packages that may do I/O, once each.
type Cuts struct {
	Packages  []string          `json:"packages" toml:"packages"`
	IO        []string          `json:"io" toml:"io"`
	Functions map[string]string `json:"functions" toml:"functions"`
}

// A Claim is a declaration, and how it stands in this run.
type Claim struct {
	Declaration
	Package string `json:"package"` // of its harnesses
	Path    string `json:"path"`    // of its file, from the module's root

	CutFiles map[string]string `json:"cut_files,omitempty"` // by the cut's name
	Breaches []string          `json:"breaches,omitempty"`
	Dangling string            `json:"dangling,omitempty"` // a name under cuts that leads nowhere

	Standing Standing `json:"standing"`
	Reasons  []string `json:"reasons,omitempty"` // why it does not hold
}

// A Standing says whether a claim is true, or else the gravest reason why not.
type Standing string

// The standings, from the best to the worst.
const (
	Holds    Standing = "holds"
	Filtered Standing = "filtered" // the run left out something that it names
	Unproved Standing = "unproved" // something that it rests on did not pass
	Breached Standing = "breached" // the source does not respect its cuts
	Stale    Standing = "stale"    // it names something that does not exist
)

var gravity = []Standing{Holds, Filtered, Unproved, Breached, Stale}

const leftOut = " was left out of this run"

// Faults returns the reasons but for those that only name what the run left out, which it counts.
func (c *Claim) Faults() (faults []string, omitted int) {
	faults = slices.DeleteFunc(slices.Clone(c.Reasons), func(reason string) bool { return strings.HasSuffix(reason, leftOut) })
	return faults, len(c.Reasons) - len(faults)
}

func (c *Claim) fault(standing Standing, format string, args ...any) {
	if slices.Index(gravity, standing) > slices.Index(gravity, c.Standing) {
		c.Standing = standing
	}
	c.Reasons = append(c.Reasons, fmt.Sprintf(format, args...))
}

// judge sets c's standing from the rows of r.
func (c *Claim) judge(r *Report) {
	c.Standing, c.Reasons = Holds, nil
	if len(c.Obligations) == 0 {
		c.fault(Stale, "it names no obligation")
	}
	for _, harness := range slices.Sorted(maps.Keys(c.Obligations)) {
		c.judgeHarness(r, HarnessID{c.Package, harness})
	}
	for _, name := range c.Mutants {
		switch m := r.Mutant(name); {
		case m == nil && slices.Contains(r.Skipped.Mutants, name):
			c.fault(Filtered, "mutant %s"+leftOut, name)
		case m == nil:
			c.fault(Stale, "there is no mutant %s", name)
		case m.Status != Killed:
			c.fault(Unproved, "mutant %s is not killed: %s", name, m.Status)
		}
	}
	for _, breach := range c.Breaches {
		c.fault(Breached, "%s", breach)
	}
	if c.Dangling != "" {
		c.fault(Stale, "%s", c.Dangling)
	} else if c.Cuts != nil && len(c.Breaches) == 0 {
		for _, name := range slices.Sorted(maps.Keys(c.Cuts.Functions)) {
			if c.CutFiles[name] == "" {
				c.fault(Breached, "cut %s was not examined", name)
			}
		}
	}
}

func (c *Claim) judgeHarness(r *Report, id HarnessID) {
	if r.Harness(id) == nil {
		if slices.Contains(r.Skipped.Harnesses, id) {
			c.fault(Filtered, "harness %s"+leftOut, id.Harness)
		} else {
			c.fault(Stale, "there is no harness %s", id.Harness)
		}
		return
	}
	// A harness that was not explored to the end may not have shown all its names.
	missing := Unproved
	if r.Proved(id, ir.Coverage) {
		missing = Stale
	}
	for _, name := range c.Obligations[id.Harness] {
		if r.Obligation(id, name) == nil {
			c.fault(missing, "%s has no obligation %s", id.Harness, name)
		}
	}
	for _, o := range r.Rows(id) {
		if !o.Passed() {
			c.fault(Unproved, "%s of %s is %s", o.Name, id.Harness, o.Status)
		}
	}
}

// Proved reports whether the named obligation exists and is proved.
func (r *Report) Proved(id HarnessID, name string) bool {
	o := r.Obligation(id, name)
	return o != nil && o.Status == verdict.Proved
}
