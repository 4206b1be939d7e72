package bundle

import "github.com/checkrelay/checkrelay/internal/verdict"

// A Status is the verdict on a whole run.
type Status string

// The statuses of a run.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"     // something is refuted, vacuous, invalid or stale, or a mutant survived
	Incomplete Status = "incomplete" // nothing failed, but something is unknown or a cut is breached
)

// Conclude sets the claims and the status from the obligations and the mutants.
func (r *Report) Conclude() {
	var failed, incomplete bool
	for _, o := range r.Obligations {
		failed = failed || !o.Passed() && o.Status != verdict.Unknown
		incomplete = incomplete || o.Status == verdict.Unknown
	}
	if !r.meetsScore() {
		for _, m := range r.Mutants {
			failed = failed || m.Status != Killed && m.Status != Undecided
			incomplete = incomplete || m.Status == Undecided
		}
	}

	r.Claims = map[string]bool{}
	for i := range r.ClaimDetails {
		c := &r.ClaimDetails[i]
		c.judge(r)
		r.Claims[c.Name] = c.Standing == Holds
		failed = failed || c.Standing == Stale
		incomplete = incomplete || c.Standing == Breached || c.Standing == Unproved
	}
	for _, c := range r.ClaimDetails {
		for _, flag := range c.FalseFlags {
			r.Claims[flag] = false
		}
	}

	switch {
	case failed:
		r.Status = Failed
	case incomplete:
		r.Status = Incomplete
	default:
		r.Status = Passed
	}
}

// meetsScore reports whether enough generated mutants are killed to excuse the rest.
// One shard cannot tell, so that is left to their merger.
func (r *Report) meetsScore() bool {
	m := r.Selection.Mutation
	if m == nil {
		return false
	}
	return r.Shard.Count > 1 && m.MinScore < 100 || r.Score() >= m.MinScore
}

// Score returns the percentage of the mutants that are killed.
func (r *Report) Score() float64 {
	if len(r.Mutants) == 0 {
		return 0
	}
	killed := 0
	for _, m := range r.Mutants {
		if m.Status == Killed {
			killed++
		}
	}
	return float64(100*killed) / float64(len(r.Mutants))
}
