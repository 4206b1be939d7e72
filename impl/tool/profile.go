package tool

import (
	"fmt"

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

func parseGlobs(globs []string) (pattern.Blind, error) {
	var list pattern.Blind
	for _, glob := range globs {
		if err := list.Add(glob); err != nil {
			return pattern.Blind{}, fmt.Errorf("the glob %q %w", glob, err)
		}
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
		if _, denied := r.denyGlobs.Closes(addr.String()); denied {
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
