package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
)

// The invariant is tableInvariant, slotInvariant of every slot, and pairwise of
// every two slots. A field that it does not mention may hold anything. The kernel's
// side of it, on sockets, watches and bytes, is in world.go and checks.go.

// A place is one slot, with a ghost that the code never sees.
type place struct {
	name  string
	index int
	slot  core.Slot
	// The ranks number the used slots from 1, in some order. The vacant ones come
	// first, from the end of the free list to its head. That rules out a cycle and
	// a lost slot without speaking of more than two slots at a time.
	rank int
}

func vacant(t *core.Table) int { return t.Used - t.Open }

func tableInvariant(r *rule, t *core.Table) {
	within(r, "used", &t.Used, 0, len(t.Slots))
	within(r, "open", &t.Open, 0, t.Used)
	if vacant(t) == 0 {
		exactly(r, &t.Free, core.NoSlot)
	} else {
		within(r, "free", &t.Free, 0, t.Used-1)
	}
	exactly(r, &t.Listening, t.Open < len(t.Slots) && !t.Starved && !t.Draining)
}

func slotInvariant(r *rule, t *core.Table, now core.Time, at *place) {
	s := &at.slot
	if at.index >= t.Used {
		exactly(r, s, core.Slot{})
		return
	}
	if at.index == t.Free {
		exactly(r, &at.rank, vacant(t))
	} else {
		within(r, at.name+".rank", &at.rank, 1, t.Used)
		r.require(at.rank != vacant(t))
	}
	exactly(r, &s.Open, at.rank > vacant(t))
	within(r, at.name+".since", &s.Since, 0, now)
	within(r, at.name+".forward.pages_since", &s.Forward.Since, 0, now)
	within(r, at.name+".reverse.pages_since", &s.Reverse.Since, 0, now)

	// Even a vacant slot keeps these, for the pair of its last owner.
	capacity := t.Geometry.Capacity()
	directionInvariant(r, at.name+".forward", &s.Pair.Forward, capacity, s.Pair.Connected)
	directionInvariant(r, at.name+".reverse", &s.Pair.Reverse, capacity, s.Pair.Connected)
	if !s.Pair.Connected {
		exactly(r, &s.Pair.Reverse, core.Direction{})
	}

	if s.Open {
		openInvariant(r, s, capacity)
	} else {
		vacantInvariant(r, t, at)
	}
}

func directionInvariant(r *rule, name string, d *core.Direction, capacity int, connected bool) {
	within(r, name+".tail", &d.Tail, 0, capacity)
	if connected {
		// An emptied queue starts over, so a direction that has not ended is never stuck.
		within(r, name+".head", &d.Head, 0, max(d.Tail-1, 0))
	} else {
		exactly(r, &d.Head, 0)
	}
	r.onlyIf(name+".fin", &d.FIN, connected && d.EOF && d.Head == d.Tail)
}

func openInvariant(r *rule, s *core.Slot, capacity int) {
	pair := &s.Pair
	exactly(r, &pair.Alive, true)
	r.require(pair.Client != pair.Upstream)
	r.require(!pair.Forward.FIN || !pair.Reverse.FIN)

	client, upstream := model.Interest(transition.Modelled(*pair), capacity)
	exactly(r, &s.Client.Interest, core.Readiness(client))
	exactly(r, &s.Upstream.Interest, core.Readiness(upstream))

	if pair.Forward.Tail > 0 {
		exactly(r, &s.Forward.Held, true)
	}
	if pair.Reverse.Tail > 0 {
		exactly(r, &s.Reverse.Held, true)
	}
}

func vacantInvariant(r *rule, t *core.Table, at *place) {
	s := &at.slot
	exactly(r, &s.Client.Interest, 0)
	exactly(r, &s.Upstream.Interest, 0)
	if at.rank == 1 {
		exactly(r, &s.NextFree, core.NoSlot)
	} else {
		within(r, at.name+".next_free", &s.NextFree, 0, t.Used-1)
		r.require(s.NextFree != at.index)
	}
}

// pairwise is the part of the invariant that ties two different slots.
func pairwise(t *core.Table, a, b *place) bool {
	if a.index >= t.Used || b.index >= t.Used {
		return true
	}
	linked := func(from, to *place) bool {
		return from.slot.Open || (from.slot.NextFree == to.index) == (from.rank == to.rank+1)
	}
	shareSocket := a.slot.Open && (b.holds(a.slot.Pair.Client) || b.holds(a.slot.Pair.Upstream))
	return a.rank != b.rank && linked(a, b) && linked(b, a) && !shareSocket
}

func (at *place) holds(conn core.Conn) bool {
	return at.slot.Open && (conn == at.slot.Pair.Client || conn == at.slot.Pair.Upstream)
}

// rerank moves the ghosts after an event. A slot in its first use takes the next
// rank, and one that closed trades ranks with the first open slot. Both keep the
// ranks of all slots different, whichever slot other is.
func rerank(t *core.Table, usedBefore int, touched, other *place) {
	if touched.index >= usedBefore {
		touched.rank = touched.index + 1
	}
	if touched.index < t.Used && !touched.slot.Open && touched.rank > vacant(t) {
		if other.rank == vacant(t) {
			other.rank = touched.rank
		}
		touched.rank = vacant(t)
	}
}
