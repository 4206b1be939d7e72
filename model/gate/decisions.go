package gate

import "strings"

// A Refusal is an error code and the rule behind it. The zero Refusal is none.
type Refusal struct{ Code, Rule string }

const (
	invalid = "E_INVALID_ARGS"
	denied  = "E_GATE_DENIED"
	fatal   = "E_STORAGE_FATAL"
)

// Rules are the read bound: whether the rules for an address could be read, and
// whether they leave it open.
type Rules func(address string) (readable, open bool)

// An Entry is what a disk holds at a path.
type Entry struct {
	Exists, Resolves bool
	Real             string // the path with every link followed, if it resolves
}

// A World is all that the gate's answers depend on. Paths are absolute, with no
// slash at the end.
type World struct {
	Root  string
	Rules Rules
	Disk  func(path string) Entry

	// Parses and Reserved are this package's functions of those names, or ones
	// that have been shown to equal them.
	Parses, Reserved func(string) bool
}

// Judge says why an address may not be used.
func (w World) Judge(address string) Refusal {
	if w.Reserved(address) {
		return Refusal{denied, "reserved"}
	}
	readable, open := w.Rules(address)
	if !readable {
		return Refusal{denied, "rules_unreadable"}
	}
	if !open {
		return Refusal{denied, "confidential"}
	}
	return Refusal{}
}

// Admit says why a string may not be used as it is written.
func (w World) Admit(asked string) Refusal {
	if !w.Parses(asked) {
		return Refusal{invalid, "grammar"}
	}
	return w.Judge(asked)
}

// A Place is where a path leads.
type Place struct {
	Known   bool // an ancestor resolves, and only plain names follow it
	Path    string
	Present bool
	Broken  bool // an entry below that ancestor exists and does not resolve
}

// Locate goes down path, and starts afresh at each ancestor that resolves.
func (w World) Locate(path string) Place {
	anchor, anchored, broken, rest := "", false, false, ""
	for end := 0; end <= len(path); end++ {
		if end < len(path) && path[end] != '/' {
			continue
		}
		if entry := w.Disk(path[:end]); entry.Resolves {
			anchor, anchored, broken, rest = entry.Real, true, false, path[end:]
		} else if entry.Exists {
			broken = true
		}
	}
	framed := rest + "/"
	if !anchored || strings.Contains(framed, "//") || strings.Contains(framed, "/./") || strings.Contains(framed, "/../") {
		return Place{}
	}
	return Place{Known: true, Path: anchor + rest, Present: rest == "", Broken: broken}
}

// Spell returns the spelling in the workspace of a place, which is "" for the root.
func (w World) Spell(place Place) (string, Refusal) {
	if !place.Known || !strings.HasPrefix(place.Path+"/", w.Root+"/") {
		return "", Refusal{denied, "outside"}
	}
	return place.Path[min(len(w.Root)+1, len(place.Path)):], Refusal{}
}

// JudgeLanded says why a place in the workspace, with the given spelling, may not be used.
func (w World) JudgeLanded(spelling string, place Place) Refusal {
	if spelling != "" && !w.Parses(spelling) {
		return Refusal{denied, "grammar"}
	}
	if refusal := w.Judge(spelling); refusal != (Refusal{}) || !place.Broken {
		return refusal
	}
	return Refusal{fatal, "unresolved"}
}

// Land returns the real address of an address, and whether anything is there.
func (w World) Land(address string) (landed string, present bool, refusal Refusal) {
	place := w.Locate(strings.TrimSuffix(w.Root+"/"+address, "/"))
	if landed, refusal = w.Spell(place); refusal == (Refusal{}) {
		refusal = w.JudgeLanded(landed, place)
	}
	if refusal != (Refusal{}) {
		return "", false, refusal
	}
	return landed, place.Present, refusal
}
