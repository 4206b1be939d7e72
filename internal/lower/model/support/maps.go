package support

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// A Map is a list of entries, newest first; a nil map is a nil *Map. A deleted entry
// stays in the list, so that paths which delete different keys keep one shape.
type Map struct {
	newest *entry
	length int
}

type entry struct {
	key, value any
	live       bool
	older      *entry
}

// MapCheckKey panics if key cannot be hashed, as Go does even on an empty map.
// It comes before each use of a key that holds an interface.
func MapCheckKey(key any) {
	switch same := key; key.(type) {
	case float32, float64:
	default:
		if key != same { // the comparison stopped at a NaN, but hashing would go on
			intrinsic.Unsupported("a map key that holds both an interface and a NaN")
		}
	}
}

// MapLen is len(m).
func MapLen(m *Map) int {
	if m == nil {
		return 0
	}
	return m.length
}

// MapGet is value, ok = m[key]. A missing value is nil.
func MapGet(m *Map, key any) (value any, ok bool) {
	if m == nil {
		return nil, false
	}
	for e := m.newest; e != nil; e = e.older {
		if e.live && e.key == key {
			return e.value, true
		}
	}
	return nil, false
}

// MapSet is m[key] = value.
func MapSet(m *Map, key, value any) {
	if m == nil {
		panic(RuntimeError("assignment to entry in nil map"))
	}
	for e := m.newest; e != nil; e = e.older {
		if e.live && e.key == key {
			e.key, e.value = key, value // equal keys can differ: 0.0 and -0.0
			return
		}
	}
	MapAdd(m, key, value)
}

// MapAdd is m[key] = value for a key that is known to be new.
func MapAdd(m *Map, key, value any) {
	m.newest = &entry{key: key, value: value, live: true, older: m.newest}
	m.length++
}

// MapDelete is delete(m, key).
func MapDelete(m *Map, key any) {
	if m == nil {
		return
	}
	for e := m.newest; e != nil; e = e.older {
		if e.live && e.key == key {
			e.live = false
			m.length--
			return
		}
	}
}

// MapClear is clear(m).
func MapClear(m *Map) {
	if m == nil {
		return
	}
	for e := m.newest; e != nil; e = e.older {
		e.live = false
	}
	m.length = 0
}

// MapClone is maps.Clone(m).
func MapClone(m *Map) *Map {
	if m == nil {
		return nil
	}
	clone := &Map{length: m.length}
	for e := m.newest; e != nil; e = e.older {
		clone.newest = &entry{key: e.key, value: e.value, live: e.live, older: clone.newest}
	}
	return clone
}

// A MapIterator ranges over a map in any order that the language allows.
type MapIterator struct {
	m       *Map
	known   *entry // the newest entry that has a visit
	visits  *visit
	pending int // visits not yet made; it ends the loop without a look at which those are
}

type visit struct {
	entry    *entry
	done     bool
	optional bool // the entry was added during the loop, which may skip it
	next     *visit
}

// MapRange starts a loop over m.
func MapRange(m *Map) *MapIterator {
	it := &MapIterator{m: m}
	if m != nil {
		it.planVisits(false)
	}
	return it
}

func (it *MapIterator) planVisits(optional bool) {
	for e := it.m.newest; e != it.known; e = e.older {
		it.visits = &visit{entry: e, optional: optional, next: it.visits}
		it.pending++
	}
	it.known = it.m.newest
}

// MapNext returns the loop's next entry, if there is one.
func MapNext(it *MapIterator) (ok bool, key, value any) {
	if it.m == nil {
		return false, nil, nil
	}
	it.planVisits(true)
	if it.pending == 0 {
		return false, nil, nil
	}
	it.pending--

	candidates, stop := 0, 1 // stopping is one more choice, once every entry that must come has come
	for v := it.visits; v != nil; v = v.next {
		if !v.done && v.entry.live {
			candidates++
			if !v.optional {
				stop = 0
			}
		}
	}
	choice := 0
	if candidates+stop > 1 {
		choice = intrinsic.Choose("map order", candidates+stop)
	}
	for v := it.visits; v != nil; v = v.next {
		if !v.done && v.entry.live {
			if choice == 0 {
				v.done = true
				return true, v.entry.key, v.entry.value
			}
			choice--
		}
	}
	return false, nil, nil
}
