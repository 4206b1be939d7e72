package chain

// A Call is a tool_called record. ID and Name are the JSON text of those
// members of its data, or empty where one is missing or null.
type Call struct {
	Seq  uint64
	Run  RunID
	Who  string
	ID   string
	Name string
}

// Calls tracks which calls dangle. A call dangles when no later result of its
// run has its id; a call with no id is closed by its run's next result. Calls
// and results must be given in ledger order. The zero value is ready to use.
//
// Each operation takes constant amortised time however many calls dangle:
// results are only noted, and closed calls are swept out now and then.
type Calls struct {
	pending  []Call
	answered map[callKey]uint64 // the seq of the latest result since the last sweep
	survived int                // how many calls the last sweep kept
}

type callKey struct {
	run RunID
	id  string
}

// sweepSlack keeps sweeps rare while few calls dangle.
const sweepSlack = 256

// Called notes a call.
func (c *Calls) Called(call Call) {
	c.pending = append(c.pending, call)
}

// Answered notes a result at seq, for the call of that run with that id.
func (c *Calls) Answered(seq uint64, run RunID, id string) {
	// Most results answer the only call that is open, and leave nothing to note.
	if len(c.pending) == 1 && c.pending[0].Run == run && c.pending[0].ID == id {
		c.pending = c.pending[:0]
		return
	}
	if c.answered == nil {
		c.answered = make(map[callKey]uint64)
	}
	c.answered[callKey{run, id}] = seq
	c.answered[callKey{run, ""}] = seq
	if len(c.pending)+len(c.answered) > 2*c.survived+sweepSlack {
		c.sweep()
	}
}

func (c *Calls) sweep() {
	var kept []Call
	for _, call := range c.pending {
		if c.answered[callKey{call.Run, call.ID}] <= call.Seq {
			kept = append(kept, call)
		}
	}
	c.pending, c.answered, c.survived = kept, nil, len(kept)
}

// Dangling returns the calls that dangle, oldest first.
func (c *Calls) Dangling() []Call {
	return c.Abandoned(func(RunID) bool { return false })
}

// Abandoned returns the calls that recovery must close, oldest first: those
// that dangle in a run that is not alive.
func (c *Calls) Abandoned(alive func(RunID) bool) []Call {
	c.sweep()
	var abandoned []Call
	for _, call := range c.pending {
		if !alive(call.Run) {
			abandoned = append(abandoned, call)
		}
	}
	return abandoned
}
