package core

import "math"

// The limits of a Geometry.
const (
	MaxSlots  = 1 << 16
	MaxShift  = 24                      // a region is at most 16 MiB
	MaxBuffer = min(1<<36, math.MaxInt) // 64 GiB of address space
)

// The geometry that ships: 4,096 slots with regions of 256 KiB.
const (
	DefaultSlots = 4096
	DefaultShift = 18
)

// A Geometry divides the shared buffer into slots of two regions each. The
// zero Geometry has no slots.
type Geometry struct {
	slots int
	shift int
}

// NewGeometry returns the geometry whose regions hold 1<<shift bytes, or false
// if that is outside the limits.
func NewGeometry(slots, shift int) (Geometry, bool) {
	if slots < 1 || slots > MaxSlots || shift < 0 || shift > MaxShift {
		return Geometry{}, false
	}
	if 2*slots > MaxBuffer>>shift {
		return Geometry{}, false
	}
	return Geometry{slots: slots, shift: shift}, true
}

// Slots returns the number of slots.
func (g Geometry) Slots() int { return g.slots }

// Capacity returns the size of one region.
func (g Geometry) Capacity() int { return 1 << g.shift }

// BufferSize returns the size of the shared buffer.
func (g Geometry) BufferSize() int { return (2 * g.slots) << g.shift }

// ForwardBase returns where the slot's client-to-upstream region starts.
func (g Geometry) ForwardBase(slot int) int { return (2 * slot) << g.shift }

// ReverseBase returns where the slot's upstream-to-client region starts.
func (g Geometry) ReverseBase(slot int) int { return g.ForwardBase(slot) + g.Capacity() }
