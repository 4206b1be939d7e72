package transition

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/prove"
)

// A Layout is a geometry, its buffer, and where each slot's regions should be.
type Layout struct {
	Geometry core.Geometry
	Buffer   []byte
	Regions  func(slot int) model.Regions
}

// A step is one run of one transition, from any state that meets the preconditions.
type step struct {
	p         *prove.P
	cut       model.Cut
	layout    Layout
	site      *core.Site
	regions   model.Regions
	readiness core.Readiness
	mock      *Mock
	pair      core.Pair

	// As they were before the run:
	before   model.Pair
	original []byte
	stream   Stream
}

func newStep(p *prove.P, layout Layout, cut model.Cut) *step {
	p.NoOverflow()
	s := &step{p: p, cut: cut, layout: layout}
	slot := p.Int("slot", 0, layout.Geometry.Slots()-1)
	s.regions = layout.Regions(slot)
	s.readiness = prove.Any[core.Readiness](p, "readiness")
	s.pair = core.Pair{
		Client:    prove.Any[core.Conn](p, "client"),
		Upstream:  prove.Any[core.Conn](p, "upstream"),
		Connected: p.Bool("connected"),
		Alive:     p.Bool("alive"),
		Forward:   anyValidDirection(p, "forward", s.regions.Capacity),
		Reverse:   anyValidDirection(p, "reverse", s.regions.Capacity),
	}
	p.Assume(s.pair.Client != s.pair.Upstream)
	s.before = Modelled(s.pair)
	s.original = Snapshot(layout.Buffer)

	// The byte invariant is built, not assumed, so it needs no quantifier.
	s.stream.W = p.History("written")
	s.stream.R = s.stream.W.Append(s.queueBefore())
	s.mock = &Mock{P: p, Stream: &Stream{R: s.stream.R, W: s.stream.W}}
	s.site = &core.Site{Sockets: s.mock, Buffer: layout.Buffer, Geometry: layout.Geometry, Slot: slot}
	return s
}

func anyValidDirection(p *prove.P, name string, capacity int) core.Direction {
	var d core.Direction
	d.Tail = p.Int(name+".tail", 0, capacity)
	d.Head = p.Int(name+".head", 0, d.Tail)
	d.EOF = p.Bool(name + ".eof")
	d.FIN = p.Bool(name+".fin") && d.EOF && d.Head == d.Tail
	return d
}

func (s *step) queueBefore() []byte {
	return Queue(s.original, s.cut.Base(s.regions), s.cut.Direction(s.before), s.regions.Capacity)
}

func (s *step) queueAfter() []byte {
	return Queue(s.layout.Buffer, s.cut.Base(s.regions), s.cut.Direction(Modelled(s.pair)), s.regions.Capacity)
}

// Queue returns the bytes that d holds in the region at base. An invalid
// direction holds none.
func Queue(buffer []byte, base int, d model.Direction, capacity int) []byte {
	if !d.Valid(capacity) {
		d = model.Direction{}
	}
	return buffer[base+d.Head : base+d.Tail]
}

// Snapshot returns a copy of buffer.
func Snapshot(buffer []byte) []byte {
	snapshot := make([]byte, len(buffer))
	copy(snapshot, buffer)
	return snapshot
}

// Modelled returns the model's form of a pair.
func Modelled(p core.Pair) model.Pair {
	return model.Pair{
		Client: int(p.Client), Upstream: int(p.Upstream),
		Connected: p.Connected, Alive: p.Alive,
		Forward: model.Direction(p.Forward), Reverse: model.Direction(p.Reverse),
	}
}

// Drawn returns p with only the fields that the harnesses draw. Any other starts
// every proof at zero, so the proofs hold only if it stays there.
func Drawn(p core.Pair) core.Pair {
	direction := func(d core.Direction) core.Direction {
		return core.Direction{Head: d.Head, Tail: d.Tail, EOF: d.EOF, FIN: d.FIN}
	}
	return core.Pair{
		Client: p.Client, Upstream: p.Upstream,
		Connected: p.Connected, Alive: p.Alive,
		Forward: direction(p.Forward), Reverse: direction(p.Reverse),
	}
}
