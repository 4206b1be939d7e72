// Package relayloop holds the obligations of the relay's whole loop: that the six
// transitions are right for every geometry, and that every event keeps one
// invariant over a table of any size.
package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveEveryLayout pins down which geometries are accepted, and places any two
// regions of any of them.
func ProveEveryLayout(p *prove.P) {
	slots, shift := anyNear(p, "slots", core.MaxSlots), anyNear(p, "shift", core.MaxShift)
	g, ok := core.NewGeometry(slots, shift)
	withinLimits := 1 <= slots && slots <= core.MaxSlots && 0 <= shift && shift <= core.MaxShift &&
		int64(slots)<<shift <= core.MaxBuffer/2
	p.Assert("accepts_exactly_the_limits", ok == withinLimits && (ok || g == core.Geometry{}))
	p.Cover("default_geometry", ok && slots == core.DefaultSlots && shift == core.DefaultShift)
	if !ok {
		return
	}

	p.NoOverflow()
	a, b := transition.AnyRegion(p, "a", g), transition.AnyRegion(p, "b", g)
	p.Assert("sizes_as_asked", g.Slots() == slots && g.Capacity() == 1<<shift && g.BufferSize() == (slots+slots)<<shift)
	p.Assert("all_regions_in_bounds", a.Inside(g.BufferSize()) && g.BufferSize() <= core.MaxBuffer)
	p.Assert("distinct_directions_disjoint", !a.Collides(b))
	p.Assert("reverse_follows_forward", g.ReverseBase(a.Slot) == g.ForwardBase(a.Slot)+g.Capacity())
}

// anyNear returns any int. Tests get one near 0..limit half of the time.
func anyNear(p *prove.P, name string, limit int) int {
	if p.Bool(name + ".near") {
		return p.Int(name, -1, limit+1)
	}
	return prove.Any[int](p, name)
}

// anySmall returns any int from lo to hi. Tests mostly get a small one.
func anySmall(p *prove.P, name string, lo, hi int) int {
	return p.Int(name, lo, p.Int(name+".limit", lo, p.Int(name+".limit", lo, hi)))
}

// anyLayout returns any geometry that is accepted, with any contents in its
// buffer. The memory is drawn first, so that a test, whose draws are short, never
// meets a geometry that it cannot afford; a proof has no such limit.
func anyLayout(p *prove.P) transition.Layout {
	memory := p.Bytes("memory", 0, core.MaxBuffer)
	g, ok := core.NewGeometry(anySmall(p, "slots", 1, core.MaxSlots), anySmall(p, "shift", 0, core.MaxShift))
	size := g.BufferSize()
	p.Assume(ok && size <= len(memory))
	return transition.Layout{
		Geometry: g,
		Buffer:   memory[:size:size],
		// ProveEveryLayout shows that these are in bounds and apart.
		Regions: func(slot int) model.Regions {
			return model.Regions{Forward: g.ForwardBase(slot), Reverse: g.ReverseBase(slot), Capacity: g.Capacity()}
		},
	}
}

// ProveEveryForwardRead is the cut forward.read for every geometry.
func ProveEveryForwardRead(p *prove.P) {
	transition.CheckRead(p, anyLayout(p), false, (*core.Pair).ForwardRead)
}

// ProveEveryForwardWrite is the cut forward.write for every geometry.
func ProveEveryForwardWrite(p *prove.P) {
	transition.CheckWrite(p, anyLayout(p), false, (*core.Pair).ForwardWrite)
}

// ProveEveryForwardFin is the cut forward.fin for every geometry.
func ProveEveryForwardFin(p *prove.P) {
	transition.CheckFin(p, anyLayout(p), false, (*core.Pair).ForwardFin)
}

// ProveEveryReverseRead is the cut reverse.read for every geometry.
func ProveEveryReverseRead(p *prove.P) {
	transition.CheckRead(p, anyLayout(p), true, (*core.Pair).ReverseRead)
}

// ProveEveryReverseWrite is the cut reverse.write for every geometry.
func ProveEveryReverseWrite(p *prove.P) {
	transition.CheckWrite(p, anyLayout(p), true, (*core.Pair).ReverseWrite)
}

// ProveEveryReverseFin is the cut reverse.fin for every geometry.
func ProveEveryReverseFin(p *prove.P) {
	transition.CheckFin(p, anyLayout(p), true, (*core.Pair).ReverseFin)
}
