package gate

// IsReserved reports whether any segment of the slash-separated path is
// .toolgate, .sprawling or .git, in any mix of ASCII cases.
func IsReserved(path string) bool {
	start := 0
	for i := range len(path) {
		if path[i] == '/' {
			if isReservedName(path[start:i]) {
				return true
			}
			start = i + 1
		}
	}
	return isReservedName(path[start:])
}

func isReservedName(name string) bool {
	return foldsTo(name, ".toolgate") || foldsTo(name, ".sprawling") || foldsTo(name, ".git")
}

// foldsTo is strings.EqualFold for ASCII alone: U+017F is not an s here.
func foldsTo(name, lower string) bool {
	if len(name) != len(lower) {
		return false
	}
	for i := range len(lower) {
		c := name[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != lower[i] {
			return false
		}
	}
	return true
}
