package relayloop

import (
	"math"

	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
	"github.com/checkrelay/checkrelay/prove"
)

// A world is a table of any geometry in any state that meets the invariant, seen
// through two of its slots: the one that an event touches, and any other.
type world struct {
	p              *prove.P
	now            core.Time
	table          *core.Table
	kernel         *kernel
	buffer         []byte
	touched, other place

	// As they were before the event:
	before      core.Table
	slotBefore  core.Slot
	otherBefore core.Slot
	original    []byte

	want expectation
}

// A focus is what a harness takes the touched slot to be.
type focus int

const (
	anything focus = iota
	open
	connected // and open
	dialing   // open and not connected
)

func anyWorld(p *prove.P, touched focus) *world {
	layout := anyLayout(p)
	w := &world{p: p, now: core.Time(p.Int("now", 0, math.MaxInt)), buffer: layout.Buffer, table: anyTable(p, layout)}
	draw := &rule{p: p}
	tableInvariant(draw, w.table)

	w.touched, w.other = twoPlaces(p, layout.Geometry)
	p.Assume(touched == anything || w.touched.index < w.table.Used && w.table.Open > 0) // to discard early
	w.touched.slot = anySlot(p, "touched")
	if touched == connected || touched == dialing {
		w.touched.slot.Pair.Connected = touched == connected
	}
	slotInvariant(draw, w.table, w.now, &w.touched)
	p.Assume(touched == anything || w.touched.slot.Open)
	w.other.slot = anySlot(p, "other")
	slotInvariant(draw, w.table, w.now, &w.other)
	p.Assume(!draw.broken && pairwise(w.table, &w.touched, &w.other))

	w.table.Counters = anyCounters(p)
	w.table.Slots[w.touched.index] = w.touched.slot
	if w.other.index < len(w.table.Slots) {
		w.table.Slots[w.other.index] = w.other.slot
	}
	w.kernel = &kernel{p: p, other: &w.other, regions: layout.Regions(w.touched.index), listening: w.table.Listening}
	w.table.System = w.kernel
	if w.touched.slot.Open {
		w.openSockets()
	}

	w.before, w.slotBefore, w.otherBefore = *w.table, w.touched.slot, w.other.slot
	w.original = transition.Snapshot(w.buffer)
	w.want = expectation{table: w.before, slot: w.slotBefore, pair: transition.Modelled(w.slotBefore.Pair)}
	return w
}

// twoPlaces returns any two different slots. The second may be one past the end,
// which counts as never used, so that a table of one slot is covered too.
func twoPlaces(p *prove.P, g core.Geometry) (touched, other place) {
	touched = place{name: "touched", index: anySmall(p, "touched", 0, g.Slots()-1)}
	other = place{name: "other", index: anySmall(p, "other", 0, g.Slots()-1)}
	if other.index >= touched.index {
		other.index++
	}
	return touched, other
}

// anyTable draws what the invariant leaves free.
func anyTable(p *prove.P, layout transition.Layout) *core.Table {
	return &core.Table{
		Geometry: layout.Geometry,
		Timeouts: anyTimeouts(p),
		Buffer:   layout.Buffer,
		Slots:    make([]core.Slot, layout.Geometry.Slots()),
		Starved:  !p.Bool("has_descriptors"),
		Draining: !p.Bool("running"),
		DrainBy:  prove.Any[core.Time](p, "drain_by"),
	}
}

func anyCounters(p *prove.P) core.Counters {
	counter := func() uint64 { return prove.Any[uint64](p, "counter") }
	return core.Counters{
		Accepted: counter(), Completed: counter(), Failed: counter(), Unreachable: counter(), TimedOut: counter(),
		CutOff: counter(), Starved: counter(), ForwardBytes: counter(), ReverseBytes: counter(),
	}
}

func anyTimeouts(p *prove.P) core.Timeouts {
	return core.Timeouts{Connect: prove.Any[core.Time](p, "connect_timeout"), Idle: prove.Any[core.Time](p, "idle_timeout")}
}

// anySlot draws what the invariant leaves free, in some state or in all.
func anySlot(p *prove.P, name string) core.Slot {
	return core.Slot{
		Pair: core.Pair{
			Client:    prove.Any[core.Conn](p, name+".client"),
			Upstream:  prove.Any[core.Conn](p, name+".upstream"),
			Connected: p.Bool(name + ".connected"),
			Alive:     p.Bool(name + ".alive"),
			Forward:   core.Direction{EOF: p.Bool(name + ".forward.eof")},
			Reverse:   core.Direction{EOF: p.Bool(name + ".reverse.eof")},
		},
		Client:      core.Watch{Generation: prove.Any[uint32](p, name+".client_generation")},
		Upstream:    core.Watch{Generation: prove.Any[uint32](p, name+".upstream_generation")},
		Forward:     core.Pages{Held: p.Bool(name + ".forward.held")},
		Reverse:     core.Pages{Held: p.Bool(name + ".reverse.held")},
		NextAddress: prove.Any[int](p, name+".next_address"),
		NextFree:    prove.Any[int](p, name+".stale_next_free"),
	}
}

// openSockets builds the kernel's side of the invariant for an open slot: both
// sockets are live and watched as the slot says, and R = W ++ queue both ways,
// with nothing written before the upstream has answered.
func (w *world) openSockets() {
	k, s := w.kernel, w.touched.slot
	k.client = socket{conn: s.Pair.Client, opened: true, interest: s.Client.Interest, token: w.token(false)}
	k.upstream = socket{conn: s.Pair.Upstream, opened: true, interest: s.Upstream.Interest, token: w.token(true)}
	if s.Pair.Connected {
		k.forward.stream.W, k.reverse.stream.W = w.p.History("forward.written"), w.p.History("reverse.written")
	}
	k.forward.stream.R = k.forward.stream.W.Append(w.queue(k.regions.Forward, s.Pair.Forward))
	k.reverse.stream.R = k.reverse.stream.W.Append(w.queue(k.regions.Reverse, s.Pair.Reverse))
}

// token returns the one that the touched slot now answers to, for one of its sockets.
func (w *world) token(upstream bool) core.Token {
	token := core.Token{Slot: w.touched.index, Upstream: upstream, Generation: w.touched.slot.Client.Generation}
	if upstream {
		token.Generation = w.touched.slot.Upstream.Generation
	}
	return token
}

func (w *world) queue(base int, d core.Direction) []byte {
	return transition.Queue(w.buffer, base, model.Direction(d), w.kernel.regions.Capacity)
}
