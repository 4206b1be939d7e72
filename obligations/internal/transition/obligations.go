// Package transition holds what packages relay and relayloop share: the socket
// contract, and what each of the relay's six transitions owes under it.
package transition

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/prove"
)

// CheckRead states the obligations of a read transition.
func CheckRead(p *prove.P, layout Layout, reverse bool, read func(*core.Pair, *core.Site, core.Readiness) int) {
	s := newStep(p, layout, model.Cut{Op: model.Read, Reverse: reverse})
	s.check(read(&s.pair, s.site, s.readiness))

	result, d := s.mock.Result, s.cut.Direction(s.before)
	p.Cover("eof_with_bytes_queued", result.Success && result.Count == 0 && d.Head < d.Tail)
	p.Cover("fills_last_byte", result.Success && d.Tail+result.Count == s.regions.Capacity)
}

// CheckWrite states the obligations of a write transition.
func CheckWrite(p *prove.P, layout Layout, reverse bool, write func(*core.Pair, *core.Site) int) {
	s := newStep(p, layout, model.Cut{Op: model.Write, Reverse: reverse})
	s.check(write(&s.pair, s.site))

	result, queue := s.mock.Result, s.queueBefore()
	if !result.Fatal {
		p.AssertEqual("pending_suffix", s.queueAfter(), queue[min(result.Count, len(queue)):])
	}
	p.Cover("short_write", result.Success && result.Count < len(queue))
	p.Cover("full_write", result.Success && result.Count == len(queue))
}

// CheckFin states the obligations of a FIN transition.
func CheckFin(p *prove.P, layout Layout, reverse bool, fin func(*core.Pair, *core.Site)) {
	s := newStep(p, layout, model.Cut{Op: model.Shutdown, Reverse: reverse})
	fin(&s.pair, s.site)
	s.check(0)
}

// check states what all six transitions owe, given the count that one returned.
func (s *step) check(returned int) {
	p, result := s.p, s.mock.Result
	s.mark()

	call := s.cut.Call(s.before, s.regions, uint32(s.readiness))
	p.Assert("call_binding_and_guard", s.mock.Made(call) && s.staysInRegion())
	p.Assert("fatal_stops_direction", !result.Fatal || !s.pair.Alive && returned == 0)
	if result.Fatal {
		return
	}

	after, capacity := Modelled(s.pair), s.regions.Capacity
	p.Assert("state_and_count_binding",
		after == s.cut.Next(s.before, capacity, result) && after.Alive == s.before.Alive &&
			s.cut.Direction(after).Valid(capacity) && returned == result.Count && s.pair == Drawn(s.pair))
	p.AssertSame("byte_conservation", s.mock.Stream.R, s.mock.Stream.W.Append(s.queueAfter()))
	s.checkFrames()
	s.checkHistories()
}

func (s *step) staysInRegion() bool {
	call, base := s.mock.Call, s.cut.Base(s.regions)
	if call.Op != model.Read && call.Op != model.Write {
		return true
	}
	return inRange(s.layout.Buffer, call.Offset, call.Length) &&
		call.Offset >= base && call.Offset+call.Length <= base+s.regions.Capacity
}

// tail is where a read should land.
func (s *step) tail() int { return s.cut.Base(s.regions) + s.cut.Direction(s.before).Tail }

func (s *step) checkFrames() {
	p, buffer := s.p, s.layout.Buffer
	want := Snapshot(s.original)
	copy(want[s.tail():], s.mock.landed)
	p.AssertEqual("exact_buffer_frame", buffer, want)

	// The other regions are all that lies before this one, and all that lies after.
	start := s.cut.Base(s.regions)
	end := start + s.regions.Capacity
	p.AssertEqual("other_directions_unchanged", buffer[:start], s.original[:start])
	p.AssertEqual("other_directions_unchanged", buffer[end:], s.original[end:])
}

func (s *step) checkHistories() {
	read, written := 0, 0
	switch s.cut.Op {
	case model.Read:
		read = s.mock.Result.Count
	case model.Write:
		written = s.mock.Result.Count
	}
	arrived, queue := s.layout.Buffer[s.tail():], s.queueBefore()
	s.p.AssertSame("exact_histories", s.mock.Stream.R, s.stream.R.Append(arrived[:min(read, len(arrived))]))
	s.p.AssertSame("exact_histories", s.mock.Stream.W, s.stream.W.Append(queue[:min(written, len(queue))]))
}

// mark shows that the preconditions leave room for each outcome, and notes what
// the mutants' witnesses must show.
func (s *step) mark() {
	p, m := s.p, s.mock
	p.Cover("disabled", m.Calls == 0)
	p.Cover("success", m.Result.Success)
	p.Cover("would_block", m.outcome == core.WouldBlock)
	p.Cover("interrupted", m.outcome == core.Interrupted)
	p.Cover("fatal", m.Result.Fatal)
	p.Cover("last_slot", m.Result.Success && s.site.Slot == s.layout.Geometry.Slots()-1)
	p.Note("transferred", m.Result.Count > 0)
	p.Note("invalid_range", m.outcome == core.InvalidRange)
}
