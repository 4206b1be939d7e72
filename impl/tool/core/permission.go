// Package core holds the decisions of the tool pipeline, free of I/O: who may
// run, in what order the stages of a call happen, and where output is cut.
// Package tool calls it for every call, and obligations/pipeline proves it, to the bounds
// that package tool gives.
package core

// A Risk is the kind of harm that a tool could do.
type Risk string

// The risks. Any other is denied.
const (
	Read    Risk = "read"
	Write   Risk = "write"
	Execute Risk = "execute"
	Network Risk = "network"
)

// Known reports whether r is one of the four risks.
func (r Risk) Known() bool { return r == Read || r == Write || r == Execute || r == Network }

// Facts are what the tool and the policy say of one call.
type Facts struct {
	Risk      Risk
	Denied    bool // a deny rule matches
	Trusted   bool // a trust rule matches
	AlwaysAsk bool // the tool wants a person's approval even where it is allowed
}

// A Decision says whether a call may run, and on whose authority.
type Decision uint8

// The decisions. The zero Decision lets nothing run.
const (
	Deny Decision = iota
	Ask
	AllowReadOnly
	AllowTrusted
	AllowApproved
)

// Allows reports whether the call may run.
func (d Decision) Allows() bool {
	return d == AllowReadOnly || d == AllowTrusted || d == AllowApproved
}

// Permit decides a call before any person is asked.
func Permit(f Facts) Decision {
	switch {
	case !f.Risk.Known():
		return Deny
	case f.Denied, f.Risk == Network && !f.Trusted:
		return Deny
	case f.AlwaysAsk:
		return Ask
	case f.Risk == Read:
		return AllowReadOnly
	case f.Trusted:
		return AllowTrusted
	}
	return Ask
}
