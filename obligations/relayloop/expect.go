package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
)

// An expectation is what an event should have done, given the kernel's answers.
// It starts as "nothing".
type expectation struct {
	table    core.Table // its counters, Open, Starved, Draining and DrainBy
	slot     core.Slot  // all but its Pair, interests and NextFree
	pair     model.Pair
	requests requests
	whole    bool // the pair closed with both streams delivered

	forwardReleases, reverseReleases int
}

func (w *world) expectClose() {
	want := &w.want
	want.slot.Open = false
	want.slot.Client.Generation++
	want.slot.Upstream.Generation++
	want.table.Open--
	want.table.Starved = false
}

// expectSettled closes the pair if it is over.
func (w *world) expectSettled() {
	want := &w.want
	switch {
	case !want.pair.Alive || w.kernel.refusedWatch:
		want.table.Counters.Failed++
		w.expectClose()
	case want.pair.Forward.FIN && want.pair.Reverse.FIN:
		want.table.Counters.Completed++
		want.whole = true
		w.expectClose()
	}
}

// expectDial reports whether the dial from the given address started.
func (w *world) expectDial(first int) bool {
	want, k := &w.want, w.kernel
	want.requests.dials, want.requests.dialFrom = 1, first
	if !k.dialed.opened {
		want.table.Counters.Unreachable++
		return false
	}
	want.pair.Upstream = int(k.dialed.conn)
	want.slot.Since, want.slot.NextAddress = w.now, k.nextAddress
	return true
}

func (w *world) expectRedial() {
	if !w.expectDial(w.want.slot.NextAddress) {
		w.expectClose()
		return
	}
	w.want.slot.Upstream.Generation++
	w.expectSettled()
}

// expectTransitions steps the model through the six transitions, and reports
// whether each made just the call that the model prescribes.
func (w *world) expectTransitions(client, upstream core.Readiness) bool {
	want, k := &w.want, w.kernel
	forward := w.expectFlow(false, &k.forward, client)
	reverse := w.expectFlow(true, &k.reverse, upstream)

	want.table.Counters.ForwardBytes += uint64(k.forward.write.result.Count)
	want.table.Counters.ReverseBytes += uint64(k.reverse.write.result.Count)
	w.expectUse(&want.slot.Forward, k.forward.read.result.Count)
	w.expectUse(&want.slot.Reverse, k.reverse.read.result.Count)
	if want.pair.Connected && (k.forward.moved() || k.reverse.moved()) {
		want.slot.Since = w.now
	}
	w.expectSettled()
	return forward && reverse
}

func (w *world) expectFlow(reverse bool, f *flow, ready core.Readiness) bool {
	want, regions := &w.want, w.kernel.regions
	bound := true
	for _, op := range [...]model.Op{model.Read, model.Write, model.Shutdown} {
		cut, made := model.Cut{Op: op, Reverse: reverse}, f.transfer(op)
		call := cut.Call(want.pair, regions, uint32(ready))
		bound = bound && made.calls <= 1 && made.call == call
		want.requests.transfers += made.calls
		want.pair = cut.Next(want.pair, regions.Capacity, made.result)
	}
	return bound
}

func (f *flow) moved() bool { return f.read.result.Count > 0 || f.write.result.Count > 0 }

func (w *world) expectUse(pages *core.Pages, read int) {
	if read == 0 {
		return
	}
	if !pages.Held || read > core.Trickle {
		pages.Since = w.now
	}
	pages.Held = true
}

// expectRelease returns how often the region should have been given back.
func (w *world) expectRelease(pages *core.Pages, d model.Direction) int {
	needed := w.want.slot.Open && d.Head < d.Tail
	if needed || !pages.Held || pages.Since > w.now-core.Linger {
		return 0
	}
	pages.Held = false
	return 1
}
