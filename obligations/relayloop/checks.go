package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
	"github.com/checkrelay/checkrelay/prove"
)

// check states what every event owes, once w.want says what it should have done.
func (w *world) check() {
	w.touched.slot = w.table.Slots[w.touched.index]
	if w.other.index < len(w.table.Slots) {
		w.other.slot = w.table.Slots[w.other.index]
	}
	rerank(w.table, w.before.Used, &w.touched, &w.other)
	w.checkInvariant()
	w.checkState()
	w.checkBytes()
	w.checkSockets()
	w.checkWatches()
}

func (w *world) checkInvariant() {
	t := w.table
	var table, slots rule
	tableInvariant(&table, t)
	slotInvariant(&slots, t, w.now, &w.touched)
	slotInvariant(&slots, t, w.now, &w.other)
	fixed := t.Geometry == w.before.Geometry && t.Timeouts == w.before.Timeouts &&
		len(t.Slots) == t.Geometry.Slots() && sameMemory(t.Buffer, w.buffer)
	w.p.Assert("table_invariant", !table.broken && fixed)
	w.p.Assert("slot_invariant", !slots.broken && pairwise(t, &w.touched, &w.other) && w.touched.slot == drawn(w.touched.slot))
}

func sameMemory(a, b []byte) bool { return len(a) == len(b) && &a[0] == &b[0] }

func (w *world) checkState() {
	p, t, s, want := w.p, w.table, &w.touched.slot, &w.want
	p.Assert("closes_exactly_when_over", s.Open == want.slot.Open && t.Open == want.table.Open)
	p.Assert("pair_stored", !want.slot.Open ||
		transition.Modelled(s.Pair) == want.pair && s.Since == want.slot.Since && s.NextAddress == want.slot.NextAddress)
	p.Assert("other_slot_unchanged", w.other.slot == w.otherBefore)
	p.Assert("counters_and_mode_exact", t.Counters == want.table.Counters &&
		t.Starved == want.table.Starved && t.Draining == want.table.Draining && t.DrainBy == want.table.DrainBy)
	p.Assert("memory_exact", s.Forward == want.slot.Forward && s.Reverse == want.slot.Reverse &&
		w.kernel.forward.releases == want.forwardReleases && w.kernel.reverse.releases == want.reverseReleases)
}

func (w *world) checkBytes() {
	p, k, s := w.p, w.kernel, &w.touched.slot
	start, end := k.regions.Forward, k.regions.Reverse+k.regions.Capacity
	p.AssertEqual("other_bytes_unchanged", w.buffer[:start], w.original[:start])
	p.AssertEqual("other_bytes_unchanged", w.buffer[end:], w.original[end:])
	if !s.Open {
		return
	}
	forward, reverse := k.forward.stream, k.reverse.stream
	p.AssertSame("byte_conservation", forward.R, forward.W.Append(w.queue(k.regions.Forward, s.Pair.Forward)))
	p.AssertSame("byte_conservation", reverse.R, reverse.W.Append(w.queue(k.regions.Reverse, s.Pair.Reverse)))
	if !s.Pair.Connected {
		// So a redial loses nothing.
		p.AssertSame("byte_conservation", forward.W, prove.History{})
		p.AssertSame("byte_conservation", reverse.W, prove.History{})
	}
}

func (w *world) checkSockets() {
	p, k, s, want := w.p, w.kernel, &w.touched.slot, &w.want
	p.Assert("calls_exact", !k.misused && k.requests == want.requests)

	// The live sockets are just those that the slot holds. So none has leaked, and
	// each of the rest was closed once, as a second Close would be a stray.
	held := !k.client.live() && !k.upstream.live() && !k.dialed.live()
	if s.Open {
		held = k.client.is(s.Pair.Client) && k.owns(s.Pair.Upstream) && k.upstream.live() != k.dialed.live()
	}
	p.Assert("closed_exactly_once", held && !k.strayClose)

	honest := true
	for _, socket := range k.sockets() {
		honest = honest && (!socket.closed || socket.reset != want.whole)
	}
	p.Assert("reset_unless_whole", honest)
	p.Assert("closing_retires_token",
		s.Client.Generation == want.slot.Client.Generation && s.Upstream.Generation == want.slot.Upstream.Generation)
}

// checkWatches compares what the kernel has been asked with what the stored state waits on.
func (w *world) checkWatches() {
	t, k, s := w.table, w.kernel, &w.touched.slot
	upstream := k.upstream
	if k.dialed.opened {
		upstream = k.dialed
	}
	var forClient, forUpstream uint32
	if s.Open {
		forClient, forUpstream = model.Interest(transition.Modelled(s.Pair), k.regions.Capacity)
	}
	mayAccept := !t.Starved && !t.Draining

	w.p.Assert("no_lost_wakeup",
		k.client.wakes(forClient, w.token(false)) && upstream.wakes(forUpstream, w.token(true)) &&
			(!s.Open || forClient+forUpstream != 0) && (k.listening || s.Open || !mayAccept))
	w.p.Assert("no_spin",
		k.client.interest&^core.Readiness(forClient) == 0 && upstream.interest&^core.Readiness(forUpstream) == 0 &&
			(!k.listening || mayAccept && t.Open < len(t.Slots)) && k.listening == t.Listening)
}

// wakes reports whether each of the conditions would reach the core, under token.
func (s *socket) wakes(conditions uint32, token core.Token) bool {
	return conditions == 0 || core.Readiness(conditions)&^s.interest == 0 && s.token == token
}
