package gate

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// Presence is what a [Disk] finds at a path.
type Presence uint8

// The presences.
const (
	Broken  Presence = iota // there may be an entry, but it will not resolve
	Absent                  // there is no such entry
	Present                 // the path resolves
)

// A Location is a real path and what is there.
type Location struct {
	Path     string
	Presence Presence
	Cause    string // why it is Broken, naming no path
}

// A Disk answers the gate's questions about files. Its paths are absolute and
// slash-separated, with no slash at the end: the top of a Unix tree is "".
type Disk interface {
	// Resolve follows every link in path. It sets Path only if that is Present.
	Resolve(path string) Location
	// IsDir reports whether the real path is a folder.
	IsDir(path string) bool
}

// RealLocation resolves the deepest ancestor of path that exists, and appends
// the missing segments as written. The answer is Present or Absent. A missing
// segment that is not a plain name is [fault.GateDenied], and an entry that will
// not resolve is [fault.StorageFatal].
func (g Gate) RealLocation(path string) (Location, error) {
	found, err := g.locate(path)
	if err == nil && found.Presence == Broken {
		return Location{}, unresolved(path, found)
	}
	return found, err
}

// locate is RealLocation, except that it says where a Broken entry lies: that
// place is judged before the entry's existence is given away.
func (g Gate) locate(path string) (Location, error) {
	found := Location{Presence: Present}
	for end := len(path); ; {
		ancestor := g.disk.Resolve(path[:end])
		if ancestor.Presence == Present {
			found.Path = ancestor.Path + path[end:]
			return found, nil
		}
		if found.Presence != Broken {
			found = ancestor
		}
		slash := strings.LastIndexByte(path[:end], '/')
		if slash < 0 {
			return Location{}, outside(path, path)
		}
		if name := path[slash+1 : end]; name == "" || name == "." || name == ".." {
			return Location{}, outside(path, path)
		}
		end = slash
	}
}

// Within turns an absolute path into the spelling of its real location in the
// workspace, which is "" for the root, or fails with [fault.GateDenied] if that
// is outside. Any other path is returned as it came. Within judges nothing: its
// answer still has to pass [Gate.Admit] and [Gate.Land].
func (g Gate) Within(asked string) (string, error) {
	if !filepath.IsAbs(asked) {
		return asked, nil
	}
	found, err := g.locate(strings.TrimSuffix(filepath.ToSlash(asked), "/"))
	if err != nil {
		return "", err
	}
	spelling, inside := g.spell(found.Path)
	if !inside {
		return "", outside(asked, found.Path)
	}
	return spelling, nil
}

func (g Gate) pathOf(addr Address) string {
	if addr.path == "" {
		return g.root
	}
	return g.root + "/" + addr.path
}

// spell is the inverse of pathOf.
func (g Gate) spell(path string) (spelling string, inside bool) {
	if path == g.root {
		return "", true
	}
	return strings.CutPrefix(path, g.root+"/")
}

// outside has one wording for "elsewhere" and for ".." after a missing folder,
// or the difference would tell which folders exist out there.
func outside(asked, at string) error {
	return deny(Refusal{RuleOutside, at}, asked, "no place inside the workspace",
		"use a path in the workspace; only a command run through exec can look elsewhere")
}

func unresolved(asked string, found Location) error {
	return refuse(fault.StorageFatal, Refusal{RuleUnresolved, found.Path},
		fmt.Sprintf("%q does not resolve: %s", asked, found.Cause), "repair or remove the entry, or use another path")
}
