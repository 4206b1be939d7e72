package gate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

// Options set the read bound of a [Workspace].
type Options struct {
	// Area is the reader's own area, which is open whatever its rules say.
	Area string
	// Hide makes files and folders confidential in any area. Its patterns are
	// those of .gitignore, with {a,b} too, and match without regard to case.
	// Nil means [DefaultHide]; an empty list hides nothing.
	Hide []string
}

// A Workspace is a [Gate] over a real folder. It is safe for concurrent use.
type Workspace struct {
	Gate
	given string // the root as it was named, which may be through a link
	area  string
	hide  hideList
	tree  *nofollow.Tree

	lastRules atomic.Pointer[parsedRules]
}

// OpenWorkspace opens the folder dir, which may be a link, as a workspace.
func OpenWorkspace(dir string, options Options) (*Workspace, error) {
	const action = "open workspace"
	if area := options.Area; area != "" && (brokenRule(area) != "" || strings.Contains(area, "/")) {
		return nil, fault.New(fault.InvalidArgs, action, fmt.Sprintf("%q is not an area", area),
			"name a folder directly under the root, with no slash")
	}
	if options.Hide == nil {
		options.Hide = DefaultHide()
	}
	hide, err := parseHide(slices.Clone(options.Hide))
	if err != nil {
		return nil, err
	}
	w := &Workspace{area: options.Area, hide: hide}
	if err := w.openRoot(dir); err != nil {
		code := fault.StorageFatal
		if isMissing(err) {
			code = fault.PathNotFound
		}
		return nil, &fault.Error{Code: code, Action: action, Subject: fmt.Sprintf("%q: %s", dir, nofollow.Reason(err)),
			Recovery: "name a folder that exists and can be read", Cause: err}
	}
	if err := w.checkRelative(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) openRoot(dir string) error {
	given, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	root, err := filepath.EvalSymlinks(given)
	if err != nil {
		return err
	}
	w.Gate, w.given = New(diskPath(root), w.boundWith(w.AreaVerdict), osDisk{}), diskPath(given)
	w.tree, err = nofollow.OpenTree(root)
	return err
}

// Close releases the workspace's folder. Files opened from it stay open.
func (w *Workspace) Close() error { return w.tree.Close() }

// Root returns the real path of the workspace's folder.
func (w *Workspace) Root() string { return nativePath(w.root) }

// Path returns the native path of addr. Opening that path goes around the gate.
func (w *Workspace) Path(addr Address) string { return nativePath(w.pathOf(addr)) }
