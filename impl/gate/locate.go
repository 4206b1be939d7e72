package gate

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
)

const (
	maxPathBytes = 4096
	maxDetours   = 32
)

// Locate takes a path as a person or a model writes it through the whole gate:
// tidying, [Gate.Within], [Gate.Admit] and [Gate.Land]. The path may start with
// "./", end with "/", be "." or be absolute, and is at most 4,096 bytes long.
func (w *Workspace) Locate(asked string) (Landing, error) {
	if len(asked) > maxPathBytes {
		return Landing{}, fault.New(fault.InvalidArgs, action,
			fmt.Sprintf("the path has %d bytes, over the limit of %d", len(asked), maxPathBytes), "use a shorter path")
	}
	spelling, err := w.tidy(asked)
	if err != nil {
		return Landing{}, err
	}
	if spelling == "." {
		return w.Land(Address{})
	}
	g := w.gateForOnePath()
	addr, err := g.Admit(spelling)
	if err != nil {
		return Landing{}, err
	}
	return w.own(g.Land(addr))
}

// Land is [Gate.Land] under the workspace's rules.
func (w *Workspace) Land(addr Address) (Landing, error) { return w.own(w.Gate.Land(addr)) }

// own marks a landing as judged by w, which need not judge it again to open it.
func (w *Workspace) own(at Landing, err error) (Landing, error) {
	if err == nil {
		at.by = &w.Gate
	}
	return at, err
}

// tidy returns asked as a relative path, which is "." for the root.
func (w *Workspace) tidy(asked string) (string, error) {
	if !filepath.IsAbs(asked) {
		return strings.TrimPrefix(strings.TrimSuffix(asked, "/"), "./"), nil
	}
	path := diskPath(asked)
	// Keep the spelling where there is one, so that a link is judged by its own
	// name too, as it is in a relative path.
	for _, root := range []string{w.root, w.given} {
		if rest, ok := strings.CutPrefix(path, root+"/"); ok && brokenRule(rest) == "" {
			return rest, nil
		}
	}
	if err := w.admitDetours(path); err != nil {
		return "", err
	}
	spelling, err := w.Within(asked)
	if err != nil || spelling == "" {
		return ".", err
	}
	if _, err := w.Admit(spelling); err != nil {
		// Its message would name the place that a link led to.
		return "", reworded(err, spelling, asked)
	}
	return spelling, nil
}

// admitDetours judges each folder that path enters and leaves again by "..".
// Whether such a path resolves would otherwise tell whether the folder exists.
func (w *Workspace) admitDetours(path string) error {
	detours := 0
	for i := range len(path) {
		if path[i:] != "/.." && !strings.HasPrefix(path[i:], "/../") {
			continue
		}
		if detours++; detours > maxDetours {
			return fault.New(fault.InvalidArgs, action,
				fmt.Sprintf(`the path has more than %d ".." segments`, maxDetours), "write it without them")
		}
		if folder, err := w.Within(nativePath(path[:i])); err == nil && folder != "" {
			if _, err := w.Admit(folder); err != nil {
				return outside(path, folder)
			}
		}
	}
	return nil
}

// reworded makes a refusal of spelling speak of asked instead.
func reworded(err error, spelling, asked string) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		failure.Subject = strconv.Quote(asked) + strings.TrimPrefix(failure.Subject, strconv.Quote(spelling))
	}
	return err
}
