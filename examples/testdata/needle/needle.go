// Package needle has a bug that one uint64 in 2^64 shows. That value is nowhere in
// the source, and is near no boundary.
package needle

import "github.com/checkrelay/checkrelay/prove"

// empty is the tag of a slot that holds nothing.
const empty = 0

// A Slot of a hash table remembers one key, by its tag.
type Slot struct{ tag uint64 }

// tagOf scrambles a key. No two keys share a tag, so one of them has the tag of empty.
func tagOf(key uint64) uint64 {
	key ^= key >> 32
	return key*0x9e3779b97f4a7c15 + 0x5851f42d4c957f2d
}

// Put makes the slot hold key.
func (s *Slot) Put(key uint64) { s.tag = tagOf(key) }

// Holds reports whether the slot holds key.
func (s *Slot) Holds(key uint64) bool { return s.tag != empty && s.tag == tagOf(key) }

// ProveSlot asks that a slot holds what was put in it.
func ProveSlot(p *prove.P) {
	key := prove.Any[uint64](p, "key")
	var slot Slot
	slot.Put(key)
	p.Assert("holds_key", slot.Holds(key))
}
