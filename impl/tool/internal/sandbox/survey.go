package sandbox

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/checkrelay/checkrelay/impl/gate"
)

// A treatment is what a command may do with a place in the workspace.
type treatment uint8

const (
	writable   treatment = iota // and, being a mount point, it cannot be renamed
	repository                  // a .git, which is read-only
	masked
)

type place struct {
	path      string // slash-separated, from the root
	folder    bool
	treatment treatment
}

// A survey lists the places in a workspace that need a mount of their own.
type survey struct {
	places   []place  // each after the folders above it
	reserved []string // sorted; with the folders that cannot be listed, which may hold some
	links    []string // reserved names that are links, on which nothing can be mounted
}

func (s *Sandbox) survey(ctx context.Context) (*survey, error) {
	found := new(survey)
	s.walk(ctx, found, place{path: ".", folder: true}, s.Write.Contains(gate.Address{}))
	slices.Sort(found.reserved)
	return found, ctx.Err()
}

// walk surveys an open folder, and reports whether it holds anything protected.
// It follows no link: inside the sandbox a link leads only to what is mounted.
func (s *Sandbox) walk(ctx context.Context, found *survey, folder place, inDomain bool) (protected bool) {
	entries, err := os.ReadDir(s.native(folder.path))
	if err != nil || ctx.Err() != nil {
		// A command could make it readable again, and no one knows what it holds.
		found.places = append(found.places, place{folder.path, true, masked})
		found.reserved = append(found.reserved, folder.path)
		return true
	}
	start := len(found.places)
	for _, entry := range entries {
		if s.visit(ctx, found, path.Join(folder.path, entry.Name()), entry.Type(), inDomain) {
			protected = true
		}
	}
	// Renaming a folder above a mask would take the secret to a name that is open.
	if inDomain && (protected || folder.path == "." || slices.Contains(s.Write, folder.path)) {
		found.places = slices.Insert(found.places, start, folder)
	}
	return protected
}

func (s *Sandbox) visit(ctx context.Context, found *survey, at string, mode fs.FileMode, inDomain bool) (protected bool) {
	name, isLink := path.Base(at), mode&fs.ModeSymlink != 0
	here := place{path: at, folder: mode.IsDir()}
	_, hidden := s.Workspace.Hides(at)
	switch {
	case gate.IsReserved(name):
		found.reserved = append(found.reserved, at)
		if isLink {
			found.links = append(found.links, at)
			return false
		}
		if here.treatment = masked; name == ".git" && !hidden && (mode.IsDir() || mode.IsRegular()) {
			here.treatment = repository
		}
	case isLink:
		return false
	case hidden, !mode.IsDir() && !mode.IsRegular(): // a socket or a pipe leads to a process outside
		here.treatment = masked
	case mode.IsDir() && at == name && s.Workspace.AreaVerdict(name).Access != gate.Open:
		here.treatment = masked
	case mode.IsDir():
		return s.walk(ctx, found, here, inDomain || slices.Contains(s.Write, at))
	case inDomain || !slices.Contains(s.Write, at):
		return false
	}
	found.places = append(found.places, here)
	return here.treatment != writable
}
