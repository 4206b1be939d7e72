package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
)

// State that anyWorld does not draw starts every event at zero, so a fault that
// builds up in it over many events would pass. This file keeps such state out.

// drawn returns s with only the fields that are drawn. The invariant holds any other at zero.
func drawn(s core.Slot) core.Slot {
	watch := func(w core.Watch) core.Watch { return core.Watch{Interest: w.Interest, Generation: w.Generation} }
	pages := func(p core.Pages) core.Pages { return core.Pages{Held: p.Held, Since: p.Since} }
	return core.Slot{
		Open: s.Open, Pair: transition.Drawn(s.Pair),
		Client: watch(s.Client), Upstream: watch(s.Upstream),
		Forward: pages(s.Forward), Reverse: pages(s.Reverse),
		Since: s.Since, NextAddress: s.NextAddress, NextFree: s.NextFree,
	}
}

// A table cannot be compared, and its timeouts come from outside, so a new field in
// either stops the build here. Draw it in world.go, check it in checks.go, and then list it.
var (
	_ = core.Timeouts(struct{ Connect, Idle core.Time }{})
	_ = core.Table(struct {
		System                       core.System
		Geometry                     core.Geometry
		Timeouts                     core.Timeouts
		Buffer                       []byte
		Slots                        []core.Slot
		Used, Free, Open             int
		Listening, Starved, Draining bool
		DrainBy                      core.Time
		Counters                     core.Counters
	}{})
)
