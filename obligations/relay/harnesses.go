// Package relay holds the obligations of the relay's six transitions, at one
// fixed geometry. Package relayloop states the same ones for every geometry.
package relay

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
	"github.com/checkrelay/checkrelay/prove"
)

// The fixed geometry: 8 slots with regions of 2,048 bytes.
const (
	slots      = 8
	shift      = 11
	capacity   = 2048
	bufferSize = 32768
)

// If the constructor refused, there would be no slot to draw, which violates no_trap.
func fixedGeometry() core.Geometry {
	geometry, _ := core.NewGeometry(slots, shift)
	return geometry
}

func fixedLayout(p *prove.P) transition.Layout {
	return transition.Layout{
		Geometry: fixedGeometry(),
		Buffer:   p.Bytes("buffer", bufferSize, bufferSize),
		Regions:  func(slot int) model.Regions { return model.RegionsOf(slot, capacity) },
	}
}

// ProveForwardRead is the cut forward.read.
func ProveForwardRead(p *prove.P) {
	transition.CheckRead(p, fixedLayout(p), false, (*core.Pair).ForwardRead)
}

// ProveForwardWrite is the cut forward.write.
func ProveForwardWrite(p *prove.P) {
	transition.CheckWrite(p, fixedLayout(p), false, (*core.Pair).ForwardWrite)
}

// ProveForwardFin is the cut forward.fin.
func ProveForwardFin(p *prove.P) {
	transition.CheckFin(p, fixedLayout(p), false, (*core.Pair).ForwardFin)
}

// ProveReverseRead is the cut reverse.read.
func ProveReverseRead(p *prove.P) {
	transition.CheckRead(p, fixedLayout(p), true, (*core.Pair).ReverseRead)
}

// ProveReverseWrite is the cut reverse.write.
func ProveReverseWrite(p *prove.P) {
	transition.CheckWrite(p, fixedLayout(p), true, (*core.Pair).ReverseWrite)
}

// ProveReverseFin is the cut reverse.fin.
func ProveReverseFin(p *prove.P) {
	transition.CheckFin(p, fixedLayout(p), true, (*core.Pair).ReverseFin)
}

// ProveLayout places any two of the sixteen regions as the real code does.
func ProveLayout(p *prove.P) {
	g := fixedGeometry()
	a, b := transition.AnyRegion(p, "a", g), transition.AnyRegion(p, "b", g)
	sixteen := g.Slots() == slots && g.Capacity() == capacity && g.BufferSize() == bufferSize
	p.Assert("all_sixteen_bounds", sixteen && a.Inside(bufferSize))
	p.Assert("distinct_directions_disjoint", !a.Collides(b))
}
