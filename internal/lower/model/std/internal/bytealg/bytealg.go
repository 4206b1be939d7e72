// Package bytealg models the assembly behind packages bytes and strings.
package bytealg

// IndexByte is bytes.IndexByte.
func IndexByte(b []byte, c byte) int { return indexByte(b, c) }

// IndexByteString is strings.IndexByte.
func IndexByteString(s string, c byte) int { return indexByte(s, c) }

// LastIndexByte is bytes.LastIndexByte.
func LastIndexByte(b []byte, c byte) int { return lastIndexByte(b, c) }

// LastIndexByteString is strings.LastIndexByte.
func LastIndexByteString(s string, c byte) int { return lastIndexByte(s, c) }

// Count counts the bytes of b that are c.
func Count(b []byte, c byte) int { return count(b, c) }

// CountString counts the bytes of s that are c.
func CountString(s string, c byte) int { return count(s, c) }

// Compare is bytes.Compare.
func Compare(a, b []byte) int { return CompareString(string(a), string(b)) }

// CompareString is strings.Compare.
func CompareString(a, b string) int {
	switch {
	case a == b:
		return 0
	case a < b:
		return -1
	}
	return 1
}

// Equal is bytes.Equal.
func Equal(a, b []byte) bool { return string(a) == string(b) }

// MakeNoZero returns n bytes that the caller will fill, with a capacity that the allocator chooses.
func MakeNoZero(n int) []byte { return []byte(string(make([]byte, n))) }

func indexByte[T string | []byte](s T, c byte) int {
	for i := range len(s) {
		if s[i] == c {
			return i
		}
	}
	return -1
}

// lastIndexByte goes forwards, so that every index is a constant once the loop is unrolled.
func lastIndexByte[T string | []byte](s T, c byte) int {
	last := -1
	for i := range len(s) {
		if s[i] == c {
			last = i
		}
	}
	return last
}

func count[T string | []byte](s T, c byte) (n int) {
	for i := range len(s) {
		if s[i] == c {
			n++
		}
	}
	return n
}
