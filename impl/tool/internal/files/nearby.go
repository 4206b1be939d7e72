package files

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
)

const maxNearby = 5

// LocatePresent is Locate for a path that has to exist.
func LocatePresent(workspace *gate.Workspace, asked string) (gate.Landing, error) {
	at, err := workspace.Locate(asked)
	if err == nil && !at.Present() {
		return at, notFound(workspace, at.Address(), "use one of the nearby names, or read the folder to list it")
	}
	return at, err
}

func notFound(workspace *gate.Workspace, missing gate.Address, recovery string) error {
	return &fault.Error{Code: fault.PathNotFound, Action: "open", Subject: fmt.Sprintf("%q does not exist", missing),
		Recovery: recovery, Nearby: nearby(workspace, missing), Cause: fs.ErrNotExist}
}

// nearby returns the visible paths most like the first segment that is missing.
// Where the rest of the address exists below one, it is included.
func nearby(workspace *gate.Workspace, missing gate.Address) []string {
	folder, _ := workspace.Locate(".")
	name, rest, _ := strings.Cut(missing.String(), "/")
	for rest != "" {
		next, _ := workspace.Locate(path.Join(folder.Address().String(), name))
		if !next.Present() {
			break
		}
		folder = next
		name, rest, _ = strings.Cut(rest, "/")
	}
	entries, _ := workspace.List(folder) // with no listing there is nothing to suggest
	var paths []string
	for _, near := range nearest(entries, name) {
		near = path.Join(folder.Address().String(), near)
		if deeper, _ := workspace.Locate(path.Join(near, rest)); deeper.Present() {
			near = path.Join(near, rest)
		}
		paths = append(paths, near)
	}
	return paths
}

func nearest(entries []gate.Entry, name string) []string {
	type scored struct {
		name     string
		distance int
	}
	var best []scored
	wanted := looks(name)
	for _, entry := range entries {
		if entry.Err == nil {
			best = append(best, scored{entry.Name, editDistance(wanted, looks(entry.Name))})
			slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(a.distance, b.distance) })
			best = best[:min(len(best), maxNearby)]
		}
	}
	var names []string
	for _, each := range best {
		names = append(names, each.name)
	}
	return names
}

// looks drops the differences that are easily lost in copying a name: case, and
// the kind of a space.
func looks(name string) []rune {
	runes := []rune(strings.ToLower(name))
	for i, r := range runes {
		if unicode.IsSpace(r) {
			runes[i] = ' '
		}
	}
	return runes
}

// editDistance is Levenshtein's.
func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
