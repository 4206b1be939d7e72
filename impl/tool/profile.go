package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
)

// A SideEffect says what a call may leave changed.
type SideEffect string

// The side effects. Only a [Read] may have none.
const (
	NoEffect    SideEffect = "none"
	Idempotent  SideEffect = "idempotent"
	Destructive SideEffect = "destructive"
)

// A Profile narrows what a tool may do. The pipeline enforces all of it. Its
// lists of fields name top-level arguments.
type Profile struct {
	// SideEffect is NoEffect for a Read and otherwise Destructive, if empty. A call
	// with any effect runs only once its intent is synced.
	SideEffect SideEffect
	// SchemaVersion is recorded with each call, and an approval holds for one
	// version only. It is 1 if zero.
	SchemaVersion int

	// PathFields hold a path or a list of paths. Each goes through the gate before
	// the tool sees it, and its real address counts among the call's files. A tool
	// should still open it through the gate, since the disk may change meanwhile.
	PathFields []string
	// Roots are the only places where the call's files may be; nil allows any.
	Roots Domain
	// DenyGlobs are patterns, as in .gitignore but blind to case, that the call's
	// files must not match.
	DenyGlobs []string
	// MaxFiles is the most files that one call may touch; zero sets no limit.
	MaxFiles int

	// AlwaysAsk asks a person even where the rules would allow the call.
	AlwaysAsk bool
	// PromptFields are shown to the person who is asked; nil shows every argument.
	PromptFields []string
	// AuditFields are recorded whole, but for secrets. Others are cut when long.
	AuditFields []string
}

// A Domain is a list of addresses of files and folders, in which "." is the whole
// workspace. Nil is the whole workspace too, but an empty list holds nothing.
type Domain []string

// Contains reports whether addr is one of the domain's addresses or below one.
func (d Domain) Contains(addr gate.Address) bool {
	return d == nil || slices.ContainsFunc(d, func(root string) bool {
		return root == "." || root == addr.String() || strings.HasPrefix(addr.String(), root+"/")
	})
}

// CheckWrite fails with [fault.OutsideWriteDomain] unless d contains the real address addr.
func (d Domain) CheckWrite(addr gate.Address) error {
	if d.Contains(addr) {
		return nil
	}
	return fault.New(fault.OutsideWriteDomain, "write", fmt.Sprintf("%q is outside the write domain %q", addr, []string(d)),
		"write inside the domain, or ask the workspace's owner to widen it")
}

func (d Domain) check() error {
	for _, root := range d {
		if _, err := gate.Parse(root); err != nil && root != "." {
			return fmt.Errorf("%q is not an address, such as docs/notes", root)
		}
	}
	return nil
}

func parseGlobs(globs []string) (pattern.List, error) {
	var list pattern.List
	for _, glob := range globs {
		parsed, err := pattern.Parse(strings.ToLower(glob))
		if err != nil {
			return nil, fmt.Errorf("the glob %q %w", glob, err)
		}
		list = append(list, parsed)
	}
	return list, nil
}

// checkFiles holds a call's distinct files to the tool's profile and the write domain.
func (r *registered) checkFiles(files []gate.Address, write Domain) error {
	refuse := func(subject, recovery string) error {
		return fault.New(fault.GateDenied, r.Name, subject, recovery)
	}
	for _, addr := range files {
		if !r.Profile.Roots.Contains(addr) {
			return refuse(fmt.Sprintf("%q is outside this tool's roots %q", addr, []string(r.Profile.Roots)), "work inside them")
		}
		if r.deniesGlob(addr) {
			return refuse(fmt.Sprintf("%q matches a glob that this tool is denied", addr), "work on another path")
		}
		if err := write.CheckWrite(addr); err != nil && r.Risk == Write {
			return err
		}
	}
	if most := r.Profile.MaxFiles; most > 0 && len(files) > most {
		return refuse(fmt.Sprintf("the call touches %d files, over this tool's limit of %d", len(files), most),
			"split it into smaller calls")
	}
	return nil
}

func (r *registered) deniesGlob(addr gate.Address) bool {
	path := strings.ToLower(addr.String())
	for end := 1; end <= len(path); end++ {
		if end == len(path) || path[end] == '/' {
			if _, denied := r.denyGlobs.Match(path[:end], true); denied {
				return true
			}
		}
	}
	return false
}
