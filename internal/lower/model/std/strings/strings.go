// Package strings models what the standard one does with unsafe. Text is built by
// joining strings, so opaque text passes through, and no capacity is chosen.
package strings

import (
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"
)

// A Builder is a strings.Builder.
type Builder struct {
	self *Builder
	text string
	_    [0]func() // like the original, it has no ==
}

func (b *Builder) add(s string) {
	if b.self != nil && b.self != b {
		panic("strings: illegal use of non-zero Builder copied by value")
	}
	b.self = b
	b.text += s
}

// AddIfSelf appends s if w is b itself, not a type that embeds it. It serves the model of fmt.
func (b *Builder) AddIfSelf(w any, s string) bool {
	if w != any(b) {
		return false
	}
	b.add(s)
	return true
}

// String returns the text.
func (b *Builder) String() string { return b.text }

// Len returns the length of the text.
func (b *Builder) Len() int { return len(b.text) }

// Cap is not modelled.
func (b *Builder) Cap() int {
	intrinsic.Unsupported("the capacity of a strings.Builder")
	return 0
}

// Reset empties b.
func (b *Builder) Reset() { b.self, b.text = nil, "" }

// Grow only panics where the original does.
func (b *Builder) Grow(n int) {
	b.add("")
	if n < 0 {
		panic("strings.Builder.Grow: negative count")
	}
	if int64(n) > 1<<46 {
		intrinsic.Unsupported("growing a strings.Builder to about the size of the address space")
	}
}

// WriteString appends s. Its result is the length of s, so where that is
// ignored the lowering calls add, which takes opaque text too.
func (b *Builder) WriteString(s string) (int, error) {
	b.add(s)
	return len(s), nil
}

// Write appends p.
func (b *Builder) Write(p []byte) (int, error) { return b.WriteString(string(p)) }

// WriteRune appends r.
func (b *Builder) WriteRune(r rune) (int, error) { return b.WriteString(string(r)) }

// WriteByte appends c.
func (b *Builder) WriteByte(c byte) error {
	b.add(string([]byte{c}))
	return nil
}

// Join is strings.Join.
func Join(elems []string, sep string) string {
	text := ""
	for i, elem := range elems {
		if i > 0 {
			text += sep
		}
		text += elem
	}
	return text
}

// Map is strings.Map.
func Map(mapping func(rune) rune, s string) string {
	text := ""
	for _, r := range s {
		if r = mapping(r); r >= 0 {
			text += string(r)
		}
	}
	return text
}

// ToValidUTF8 is strings.ToValidUTF8.
func ToValidUTF8(s, replacement string) string {
	text, wasInvalid := "", false
	for i, r := range s {
		invalid := r == utf8.RuneError && (len(s)-i < 3 || s[i:i+3] != string(utf8.RuneError))
		if !invalid {
			text += string(r)
		} else if !wasInvalid {
			text += replacement
		}
		wasInvalid = invalid
	}
	return text
}

// LastIndex is strings.LastIndex, without the hashing.
func LastIndex(s, substr string) int {
	for i := len(s) - len(substr); i >= 0; i-- {
		if s[i:i+len(substr)] == substr {
			return i
		}
	}
	return -1
}
