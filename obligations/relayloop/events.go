package relayloop

import (
	"math"

	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveStart is the base of the induction.
func ProveStart(p *prove.P) {
	layout, timeouts, k := anyLayout(p), anyTimeouts(p), &kernel{p: p}
	t := core.NewTable(k, layout.Geometry, timeouts, layout.Buffer)
	at, other := twoPlaces(p, layout.Geometry)
	at.slot = t.Slots[at.index]

	var invariant rule
	tableInvariant(&invariant, t)
	slotInvariant(&invariant, t, 0, &at)
	p.Assert("invariant_holds", !invariant.broken && pairwise(t, &at, &other) && k.listening == t.Listening)
	p.Assert("starts_empty_and_listening", t.Used == 0 && t.Listening && t.Counters == core.Counters{} && !k.misused)
	p.Assert("keeps_its_arguments", t.Geometry == layout.Geometry && t.Timeouts == timeouts &&
		len(t.Slots) == layout.Geometry.Slots() && sameMemory(t.Buffer, layout.Buffer))
}

// ProveAccept is the event of a waiting client, and so the reuse of a slot.
func ProveAccept(p *prove.P) {
	w := anyWorld(p, anything)
	want, k, t := &w.want, w.kernel, w.table
	// This only names the touched slot: the head of the free list, or else the first unused.
	p.Assume(!t.Listening || w.touched.index == t.Free || t.Free == core.NoSlot && w.touched.index == t.Used)
	took := t.Accept(w.now)

	if w.before.Listening {
		want.requests.accepts = 1
	}
	accepted := w.before.Listening && k.accepted == core.Done
	if k.accepted == core.Failed {
		want.table.Starved = true
		want.table.Counters.Starved++
	}
	if accepted {
		want.table.Counters.Accepted++
		want.pair = model.Pair{Client: int(k.client.conn), Alive: true}
		if w.expectDial(0) {
			want.slot.Open = true
			want.table.Open++
			w.expectSettled()
		}
	}
	w.check()
	p.Assert("reports_a_client_taken", took == accepted)

	s := w.touched.slot
	admitted := accepted && s.Open
	// The new streams are empty, so by byte_conservation all that is ever written
	// from here on was read from the new owner.
	p.Assert("new_owner_starts_clean", !admitted ||
		!w.slotBefore.Open && !s.Pair.Connected && s.Pair.Forward == core.Direction{} && s.Pair.Reverse == core.Direction{})
	p.Cover("first_use", admitted && t.Used > w.before.Used)
	p.Cover("reuses_dirty_slot", admitted && w.slotBefore.Pair.Forward.Tail > 0 && w.other.slot.Open)
	p.Cover("table_fills", admitted && !t.Listening)
	p.Cover("starved", k.accepted == core.Failed)
}

// ProveClientReady is the event of any readiness on an open pair's client.
func ProveClientReady(p *prove.P) {
	w := anyWorld(p, open)
	ready := w.ready(false)
	w.checkTransitions(w.expectTransitions(ready, 0))
	w.checkActs(ready, w.slotBefore.Client.Interest, &w.kernel.forward, &w.kernel.reverse)
	p.Cover("reads_before_connect", !w.slotBefore.Pair.Connected && w.kernel.forward.moved())
}

// ProveUpstreamReady is the event of any readiness on a connected upstream.
func ProveUpstreamReady(p *prove.P) {
	w := anyWorld(p, connected)
	ready := w.ready(true)
	w.checkTransitions(w.expectTransitions(0, ready))
	w.checkActs(ready, w.slotBefore.Upstream.Interest, &w.kernel.reverse, &w.kernel.forward)
	p.Cover("other_slot_open", w.other.slot.Open && w.kernel.reverse.moved())
}

// ProveConnectDone is the event of any readiness on an upstream that has answered.
func ProveConnectDone(p *prove.P) {
	w := anyWorld(p, dialing)
	want := &w.want
	w.kernel.connect = core.Done
	ready := w.ready(true)

	bound := true
	if ready&(core.Writable|core.Hangup) != 0 {
		want.requests.checks = 1
		want.pair.Connected, want.slot.Since = true, w.now
		bound = w.expectTransitions(0, ready)
	}
	w.checkTransitions(bound)
	p.Cover("sends_what_was_queued", w.touched.slot.Open && w.kernel.forward.moved())
}

// ProveConnectFailed is the same event for every other outcome of the connect.
func ProveConnectFailed(p *prove.P) {
	w := anyWorld(p, dialing)
	k := w.kernel
	k.connect = core.Outcome(p.Int("connect", int(core.WouldBlock), int(core.Failed)))
	if w.ready(true)&(core.Writable|core.Hangup) != 0 {
		w.want.requests.checks = 1
		if k.connect == core.Failed {
			w.expectRedial()
		}
	}
	w.check()
	p.Cover("next_address_with_bytes_queued", k.dialed.live() && w.touched.slot.Pair.Forward.Tail > 0)
	p.Cover("no_address_left", !w.touched.slot.Open && !k.dialed.opened)
}

// ready hands the table any readiness under the socket's present token.
func (w *world) ready(upstream bool) core.Readiness {
	ready := prove.Any[core.Readiness](w.p, "readiness")
	w.table.Ready(w.token(upstream), ready, w.now)
	return ready
}

func (w *world) checkTransitions(bound bool) {
	p, k := w.p, w.kernel
	w.check()
	p.Assert("transitions_bound", bound)
	if !w.touched.slot.Open && !k.fatal {
		p.Assert("closes_after_both_fins", w.want.pair.Forward.FIN && w.want.pair.Reverse.FIN)
		p.AssertSame("nothing_lost", k.forward.stream.W, k.forward.stream.R)
		p.AssertSame("nothing_lost", k.reverse.stream.W, k.reverse.stream.R)
	}
	p.Cover("fails", !w.touched.slot.Open && k.fatal)
}

// checkActs says that a wake-up that was asked for leads to a call on that socket,
// which in feeds and which drains out. So the kernel's report does not just repeat.
func (w *world) checkActs(ready, interest core.Readiness, in, out *flow) {
	woken := interest != 0 && ready&(interest|core.Hangup) != 0
	acted := in.read.calls+out.write.calls+out.fin.calls > 0
	w.p.Assert("acts_when_woken", !woken || acted || !w.touched.slot.Open)
	w.p.Cover("short_write", w.touched.slot.Open && out.write.result.Success && out.write.result.Count < out.write.call.Length)
}

// ProveLateEvent is any readiness under a token that the table no longer answers
// to: for a slot that is vacant, or where 1 to 2^32-1 sockets have closed since, or
// that does not exist. With the four above, that is every token.
func ProveLateEvent(p *prove.P) {
	w := anyWorld(p, anything)
	token := w.token(p.Bool("upstream"))
	closedSince := prove.Any[uint32](p, "closed_since")
	token.Generation -= closedSince
	if p.Bool("slot_exists") {
		p.Assume(closedSince > 0 || !w.touched.slot.Open)
	} else if p.Bool("negative") {
		token.Slot = p.Int("token.slot", math.MinInt, -1)
	} else {
		token.Slot = p.Int("token.slot", len(w.table.Slots), math.MaxInt)
	}
	w.table.Ready(token, prove.Any[core.Readiness](p, "readiness"), w.now)

	w.check()
	p.Assert("late_event_does_nothing", w.touched.slot == w.slotBefore && w.kernel.requests == requests{})
	p.Cover("slot_has_new_owner", token.Slot == w.touched.index && w.slotBefore.Open)
}

// ProveSweep is the event of time passing for a slot: a deadline, or memory to give back.
func ProveSweep(p *prove.P) {
	w := anyWorld(p, anything)
	want, k, before := &w.want, w.kernel, &w.before
	w.table.Sweep(w.touched.index, w.now)

	waited := w.now - want.slot.Since
	switch {
	case !want.slot.Open:
	case before.Draining && before.DrainBy <= w.now:
		want.table.Counters.CutOff++
		w.expectClose()
	case !want.pair.Connected:
		if before.Timeouts.Connect <= waited {
			w.expectRedial()
		}
	case 0 < before.Timeouts.Idle && before.Timeouts.Idle <= waited:
		want.table.Counters.TimedOut++
		w.expectClose()
	}
	want.forwardReleases = w.expectRelease(&want.slot.Forward, want.pair.Forward)
	want.reverseReleases = w.expectRelease(&want.slot.Reverse, want.pair.Reverse)
	w.check()

	s := w.touched.slot
	p.Assert("releases_only_empty_regions", !s.Open ||
		(k.forward.releases == 0 || s.Pair.Forward.Tail == 0) && (k.reverse.releases == 0 || s.Pair.Reverse.Tail == 0))
	p.Cover("times_out", w.table.Counters.TimedOut != before.Counters.TimedOut)
	p.Cover("cut_off", w.table.Counters.CutOff != before.Counters.CutOff)
	p.Cover("next_address", k.dialed.live())
	p.Cover("releases_beside_queued_bytes", s.Open && k.reverse.releases == 1 && s.Pair.Forward.Tail > 0)
}

// ProveDrainAndResume is the two events that touch no slot.
func ProveDrainAndResume(p *prove.P) {
	w := anyWorld(p, anything)
	want := &w.want.table
	if p.Bool("resume") {
		w.table.Resume()
		want.Starved = false
	} else {
		by := prove.Any[core.Time](p, "by")
		w.table.Drain(by)
		if !want.Draining || by < want.DrainBy {
			want.Draining, want.DrainBy = true, by
		}
	}
	w.check()
	drained := w.table.Drained()
	p.Assert("drained_when_no_slot_is_open", drained == (want.Draining && want.Open == 0) && (!drained || !w.touched.slot.Open))
	p.Cover("drained", drained && w.table.Used > 0)
}
