package native

import "math/rand/v2"

// triesPerCase bounds a search among inputs that are mostly discarded.
const triesPerCase = 20

// A Result is what a [Search] did.
type Result struct {
	Tried     int
	Passed    int            // the runs that got past the assumptions
	Discarded map[string]int // the others, by Outcome.Reason
	Found     *Outcome       // simplified; nil if no run was wanted
}

// Search runs the harness on generated inputs until an outcome is wanted, or the
// given number of cases have got past the assumptions. One seed gives one result.
func Search(h Harness, seed uint64, cases int, wanted func(*Outcome) bool) Result {
	result := Result{Discarded: map[string]int{}}
	seeds := rand.New(rand.NewPCG(seed, 0))
	for result.Passed < cases && result.Tried/triesPerCase < cases {
		outcome := generate(h, seeds.Int())
		result.Tried++
		if outcome.End == Discarded {
			result.Discarded[outcome.Reason]++
		} else {
			result.Passed++
		}
		if wanted(outcome) {
			result.Found = shrink(h, outcome, wanted)
			break
		}
	}
	return result
}

// Failed reports whether the run violated any obligation.
func (o *Outcome) Failed() bool { return len(o.Violated) > 0 }
