package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxPlaces keeps within bubblewrap's limit of 9,000 arguments.
const maxPlaces = 2000

const (
	cacheInside = "/run/cache"
	spareHome   = "/tmp/home"
)

// systemFolders leave out /run, /var, /tmp and the like, as a read-only mount
// does not stop a command from connecting to the sockets that live there.
var systemFolders = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/nix/store"}

// A view is a list of bubblewrap's options, which later ones mount over.
type view struct {
	options []string
	layers  []layer
}

// A layer is a path at which the machine is shown, or else covered up.
type layer struct {
	path  string
	shown bool
}

func (v *view) add(options ...string) { v.options = append(v.options, options...) }

// show mounts a path read-only where it really is, and never under a second
// name, which the masks would not cover.
func (v *view) show(path string) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return
	}
	if !v.shows(real) {
		v.add("--ro-bind", real, real)
		v.layers = append(v.layers, layer{real, true})
	}
	if path = filepath.Clean(path); !v.shows(path) {
		v.add("--symlink", real, path)
		v.layers = append(v.layers, layer{path, true})
	}
}

func (v *view) shows(path string) bool {
	for _, top := range slices.Backward(v.layers) {
		if isBelow(path, top.path) {
			return top.shown
		}
	}
	return false
}

// cover puts an empty folder, which lasts for one command, at path.
func (v *view) cover(path string) {
	v.add("--tmpfs", path)
	v.layers = append(v.layers, layer{path, false})
}

// isBelow reports whether the clean path is folder or inside it.
func isBelow(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

// machine returns the options for all that is outside the workspace.
func (s *Sandbox) machine() []string {
	root, v := s.Workspace.Root(), new(view)
	v.add("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--die-with-parent")
	for _, folder := range systemFolders {
		v.show(folder)
	}
	given, _ := os.UserHomeDir()
	home, err := filepath.EvalSymlinks(given)
	if err != nil || !filepath.IsAbs(home) || isBelow(home, root) ||
		slices.ContainsFunc(v.layers, func(system layer) bool { return isBelow(system.path, home) }) {
		home = spareHome // it is the workspace or the system, and cannot be emptied
	}
	v.cover("/tmp")
	v.cover(home)
	if given = filepath.Clean(given); home != spareHome && given != home && !v.shows(given) {
		v.add("--symlink", home, given)
	}
	for _, written := range s.Readable {
		if path, ok := expand(written, home); ok && !passesThrough(path, root) {
			v.show(path)
		}
	}
	// A repository around the workspace may track the workspace's secrets.
	for folder := root; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if outer, err := filepath.EvalSymlinks(filepath.Join(folder, ".git")); err == nil && v.shows(outer) {
			if info, err := os.Stat(outer); err == nil && info.IsDir() {
				v.cover(outer)
			}
		}
	}
	v.add("--dev", "/dev", "--proc", "/proc", "--bind", s.Cache, cacheInside)
	v.add("--setenv", "HOME", home, "--setenv", "TMPDIR", "/tmp", "--setenv", "XDG_CACHE_HOME", cacheInside)
	return v.options
}

// expand fails if path names a variable that is not set.
func expand(path, home string) (string, bool) {
	complete := true
	path = os.Expand(path, func(name string) string {
		value := os.Getenv(name)
		complete = complete && value != ""
		return value
	})
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		path = home + rest
	}
	return filepath.Clean(path), complete && filepath.IsAbs(path)
}

// passesThrough reports whether path or a folder above it is in the workspace,
// where a command could have made it a link to anywhere.
func passesThrough(path, root string) bool {
	for ; ; path = filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil && isBelow(real, root) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}

// options returns the whole of bubblewrap's options: the machine, then the workspace.
func (s *Sandbox) options(machine []string, found *survey) ([]string, error) {
	if len(found.links) > 0 {
		return nil, cannotStart(fmt.Sprintf("%q is a link, so it cannot be protected", found.links[0]),
			"ask the workspace's owner to remove it or make it a real folder")
	}
	if len(found.places) > maxPlaces {
		return nil, cannotStart(fmt.Sprintf("protecting this workspace takes %d mounts, over the limit of %d", len(found.places), maxPlaces),
			"ask the workspace's owner to hide whole folders instead of the many files in them")
	}
	root, v := s.Workspace.Root(), view{options: slices.Clone(machine)}
	switch shared := sharedRepository(root); {
	case shared == "":
	case slices.Contains(found.places, place{".git", false, repository}) && !isBelow(root, shared):
		v.add("--ro-bind", shared, shared)
	default: // it tracks a secret, or holds the other worktrees too
		v.cover(shared)
	}
	v.add("--ro-bind", root, root)
	for _, p := range found.places {
		switch path := s.native(p.path); {
		case p.treatment == writable:
			v.add("--bind", path, path)
		case p.treatment == repository:
			v.add("--ro-bind", path, path)
		case p.folder:
			v.add("--tmpfs", path, "--remount-ro", path)
		default:
			v.add("--ro-bind", os.DevNull, path) // mounted nodev, so it will not even open
		}
	}
	if root != "/" {
		v.add("--remount-ro", "/")
	}
	return v.options, nil
}
