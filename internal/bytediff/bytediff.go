// Package bytediff says in one line how two byte sequences differ.
package bytediff

import (
	"fmt"
	"strings"
)

// Describe returns the lengths if they differ, the number of bytes that differ, and
// the bytes from the first difference on. It returns "" if got equals want.
func Describe(got, want []byte) string {
	common := min(len(got), len(want))
	first, count := common, 0
	for i := range common {
		if got[i] != want[i] {
			first = min(first, i)
			count++
		}
	}
	var parts []string
	if len(got) != len(want) {
		parts = append(parts, fmt.Sprintf("got length %d, want %d", len(got), len(want)))
	}
	switch {
	case count == 1:
		parts = append(parts, fmt.Sprintf("1 byte of %d differs", common))
	case count > 1:
		parts = append(parts, fmt.Sprintf("%d bytes of %d differ", count, common))
	case parts == nil:
		return ""
	}
	parts = append(parts, fmt.Sprintf("from offset %d got %s, want %s", first, excerpt(got[first:]), excerpt(want[first:])))
	return strings.Join(parts, "; ")
}

func excerpt(data []byte) string {
	const shown = 8
	if len(data) > shown {
		return fmt.Sprintf("[% x ...]", data[:shown])
	}
	return fmt.Sprintf("[% x]", data)
}
