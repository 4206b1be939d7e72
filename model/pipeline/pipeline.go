// Package pipeline specifies the tool pipeline: which calls may run, on whose
// authority, and where output is cut.
package pipeline

// A Call is everything that permission depends on.
type Call struct {
	Risk      string
	Denied    bool // the policy denies it
	Trusted   bool // the policy trusts it
	AlwaysAsk bool // its tool always wants a person's approval
}

// Forbidden reports whether not even a person can let the call run.
func (c Call) Forbidden() bool {
	permissible := c.Risk == "read" || c.Risk == "write" || c.Risk == "execute" || c.Risk == "network" && c.Trusted
	return c.Denied || !permissible
}

// Free reports whether the call may run with no one asked.
func (c Call) Free() bool {
	return !c.Forbidden() && !c.AlwaysAsk && (c.Risk == "read" || c.Trusted)
}

// Asks reports whether the call is put before a person.
func (c Call) Asks() bool { return !c.Forbidden() && !c.Free() }

// MayRun reports whether the call may run, given whether a person approves it.
func (c Call) MayRun(approved bool) bool { return c.Free() || c.Asks() && approved }

// Kept returns how many bytes of text survive a cut to limit: the last place, up
// to limit, where a character starts or the text ends.
func Kept(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	kept := 0
	for start := range text {
		if start <= limit {
			kept = start
		}
	}
	return kept
}
