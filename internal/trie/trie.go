// Package trie is an immutable map from small non-negative integers. Two versions
// of one map share what they have in common, so a copy is free and merging them
// costs only their differences.
package trie

import "iter"

const (
	stride = 3
	fanOut = 1 << stride
)

// A Map holds a V for each key; the zero V means none. The zero Map is empty.
type Map[V comparable] struct {
	root   *node[V]
	height int // the levels above the leaves
}

// A node is a leaf, with values, or a branch, with children.
type node[V comparable] struct {
	children [fanOut]*node[V]
	values   *[fanOut]V
}

func digit(key int64, height int) int64 { return key >> (height * stride) % fanOut }

func (m Map[V]) covers(key int64) bool { return key>>((m.height+1)*stride) == 0 }

func (m Map[V]) raised() Map[V] {
	if m.root == nil {
		return Map[V]{nil, m.height + 1}
	}
	return Map[V]{&node[V]{children: [fanOut]*node[V]{m.root}}, m.height + 1}
}

// Get returns the value at key.
func (m Map[V]) Get(key int64) (value V) {
	if !m.covers(key) {
		return value
	}
	n := m.root
	for height := m.height; height > 0 && n != nil; height-- {
		n = n.children[digit(key, height)]
	}
	if n == nil {
		return value
	}
	return n.values[key%fanOut]
}

// Set returns the map with value at key, which must not be negative.
func (m Map[V]) Set(key int64, value V) Map[V] {
	if key < 0 {
		panic("trie: negative key")
	}
	for !m.covers(key) {
		m = m.raised()
	}
	return Map[V]{m.root.set(m.height, key, value), m.height}
}

func (n *node[V]) set(height int, key int64, value V) *node[V] {
	var changed node[V]
	if height == 0 {
		changed.values = new([fanOut]V)
		if n != nil {
			*changed.values = *n.values
		}
		changed.values[key%fanOut] = value
		return &changed
	}
	if n != nil {
		changed = *n
	}
	child := &changed.children[digit(key, height)]
	*child = (*child).set(height-1, key, value)
	return &changed
}

// Between yields the entries with keys from lo to hi, in order.
func (m Map[V]) Between(lo, hi int64) iter.Seq2[int64, V] {
	return func(yield func(int64, V) bool) { m.root.between(m.height, 0, lo, hi, yield) }
}

func (n *node[V]) between(height int, prefix, lo, hi int64, yield func(int64, V) bool) bool {
	if n == nil {
		return true
	}
	var none V
	for i := range int64(fanOut) {
		key := prefix<<stride | i
		switch {
		case key < lo>>(height*stride) || key > hi>>(height*stride):
		case height > 0:
			if !n.children[i].between(height-1, key, lo, hi, yield) {
				return false
			}
		case n.values[i] != none && !yield(key, n.values[i]):
			return false
		}
	}
	return true
}

// Merge returns the map that holds what a and b agree on, and elsewhere what combine
// makes of their two values, one of which may be none. It combines in order of keys.
func Merge[V comparable](a, b Map[V], combine func(key int64, a, b V) V) Map[V] {
	for a.height < b.height {
		a = a.raised()
	}
	for b.height < a.height {
		b = b.raised()
	}
	return Map[V]{merge(a.root, b.root, a.height, 0, combine), a.height}
}

func merge[V comparable](a, b *node[V], height int, prefix int64, combine func(int64, V, V) V) *node[V] {
	if a == b {
		return a
	}
	empty := node[V]{values: new([fanOut]V)}
	if a == nil {
		a = &empty
	} else if b == nil {
		b = &empty
	}
	var merged node[V]
	if height == 0 {
		merged.values = new([fanOut]V)
	}
	for i := range int64(fanOut) {
		key := prefix<<stride | i
		switch {
		case height > 0:
			merged.children[i] = merge(a.children[i], b.children[i], height-1, key, combine)
		case a.values[i] == b.values[i]:
			merged.values[i] = a.values[i]
		default:
			merged.values[i] = combine(key, a.values[i], b.values[i])
		}
	}
	return &merged
}
