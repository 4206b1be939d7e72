package ledger

import (
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	model "github.com/checkrelay/checkrelay/model/ledger"
	"github.com/checkrelay/checkrelay/prove"
)

// The bounds on histories of calls and results. Recovery then adds a result for
// each call, so it starts from a shorter one.
const (
	maxEvents          = 4
	maxRecoveredEvents = 3
)

// ProveDangling compares the dangling calls with the model's.
func ProveDangling(p *prove.P) {
	calls, history := anyHistory(p, maxEvents)
	dangling := calls.Dangling()
	p.Assert("dangling_set_is_the_models", isExactly(dangling, history, func(chain.RunID) bool { return true }))
	p.Cover("all_dangle", len(dangling) == maxEvents)
	p.Cover("none_dangles", len(dangling) == 0 && len(history) == maxEvents && !history[0].IsResult)
}

// ProveRecovery answers the abandoned calls, as Ledger.Recover does, while any
// set of runs is alive.
func ProveRecovery(p *prove.P) {
	calls, history := anyHistory(p, maxRecoveredEvents)
	living := [2]bool{p.Bool("run_0_alive"), p.Bool("run_1_alive")}
	alive := func(run chain.RunID) bool { return living[run[15]] }

	abandoned := calls.Abandoned(alive)
	for i, call := range abandoned {
		calls.Answered(uint64(len(history)+i), call.Run, call.ID)
	}

	p.Assert("closes_exactly_the_dead_runs_calls", isExactly(abandoned, history, func(run chain.RunID) bool { return !alive(run) }))
	left := calls.Dangling()
	p.Assert("only_live_runs_calls_remain", isExactly(left, history, alive))
	if !living[0] && !living[1] {
		p.Assert("recovery_empties_the_set", len(left) == 0)
	}
	p.Cover("closes_some_and_leaves_some", len(abandoned) > 0 && len(left) > 0)
}

// anyHistory feeds a tracker any calls and results of two runs, with two ids or
// none. The tracker may sweep after any of them.
func anyHistory(p *prove.P, most int) (*chain.Calls, []model.Event) {
	calls := new(chain.Calls)
	var history [maxEvents]model.Event
	length := p.Int("events", 0, most)
	for seq := range history {
		if seq >= length {
			break
		}
		event := model.Event{IsResult: p.Bool("is_result"), ID: [...]string{"", "a", "b"}[p.Int("id", 0, 2)]}
		event.Run[15] = byte(p.Int("run", 0, 1))
		history[seq] = event
		if event.IsResult {
			calls.Answered(uint64(seq), event.Run, event.ID)
		} else {
			calls.Called(chain.Call{Seq: uint64(seq), Run: event.Run, ID: event.ID})
		}
		if p.Bool("sweep") {
			calls.Dangling()
		}
	}
	return calls, history[:length]
}

// isExactly reports whether got is, in order, the calls that dangle in the model
// and belong to the chosen runs.
func isExactly(got []chain.Call, history []model.Event, chosen func(chain.RunID) bool) bool {
	next := 0
	for seq, event := range history {
		if model.Dangles(history, seq) && chosen(event.Run) {
			if next == len(got) || got[next] != (chain.Call{Seq: uint64(seq), Run: event.Run, ID: event.ID}) {
				return false
			}
			next++
		}
	}
	return next == len(got)
}
