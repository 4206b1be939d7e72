package transition

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	"github.com/checkrelay/checkrelay/prove"
)

// A Region is where the real code puts one direction of one slot.
type Region struct {
	Slot       int
	Reverse    bool
	Start, End int
}

// AnyRegion returns any region of g.
func AnyRegion(p *prove.P, name string, g core.Geometry) Region {
	r := Region{Slot: p.Int(name+".slot", 0, g.Slots()-1), Reverse: p.Bool(name + ".reverse")}
	r.Start = g.ForwardBase(r.Slot)
	if r.Reverse {
		r.Start = g.ReverseBase(r.Slot)
	}
	r.End = r.Start + g.Capacity()
	return r
}

// Inside reports whether r is a non-empty part of a buffer of the given size.
func (r Region) Inside(size int) bool { return 0 <= r.Start && r.Start < r.End && r.End <= size }

// Collides reports whether the two belong to different directions and overlap.
func (r Region) Collides(other Region) bool {
	distinct := r.Slot != other.Slot || r.Reverse != other.Reverse
	return distinct && r.Start < other.End && other.Start < r.End
}
