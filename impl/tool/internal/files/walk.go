package files

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
)

// A candidate is a file to search, or a place that could not be looked at.
type candidate struct {
	path    string
	landing gate.Landing
	err     error
}

// A walk yields the visible files below a folder that no .gitignore excludes,
// depth first and by name.
type walk struct {
	ctx       context.Context
	workspace *gate.Workspace
	start     string       // the prefix of every path
	glob      pattern.List // one pattern, or none
	yield     func(candidate) bool
}

// candidates returns what there is to search at start. What is named outright
// is searched even if a .gitignore excludes it.
func candidates(ctx context.Context, workspace *gate.Workspace, start gate.Landing, glob pattern.List) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		w := walk{ctx, workspace, prefixOf(start), glob, yield}
		file, _, err := workspace.Open(start)
		if errors.Is(err, gate.ErrFolder) {
			w.folder(start, w.ignoresAbove())
			return
		}
		if err == nil {
			file.Close()
		}
		if path := start.Address().String(); w.selects(path) {
			yield(candidate{cmp.Or(path, "."), start, err})
		}
	}
}

func prefixOf(folder gate.Landing) string {
	return strings.TrimPrefix(folder.Address().String()+"/", "/")
}

// ignoresAbove gathers the files in force where the walk starts. They stop at a
// folder that they exclude, or a rule such as "*" would hide all that was asked for.
func (w *walk) ignoresAbove() *ignores {
	var above *ignores
	prefix := ""
	for segment := range strings.SplitAfterSeq(w.start, "/") {
		if segment == "" {
			break
		}
		if file, _ := w.workspace.Locate(prefix + ".gitignore"); file.Present() {
			above = above.enter(w.workspace, prefix, []gate.Entry{{Name: ".gitignore", Landing: file}})
		}
		if prefix += segment; above.excludes(strings.TrimSuffix(prefix, "/"), true) {
			above = nil
		}
	}
	return above
}

func (w *walk) folder(at gate.Landing, ignored *ignores) (more bool) {
	entries, err := w.workspace.List(at)
	if err != nil {
		return w.yield(candidate{path: cmp.Or(at.Address().String(), "."), err: err})
	}
	prefix := prefixOf(at)
	ignored = ignored.enter(w.workspace, prefix, entries)
	for _, entry := range entries {
		path, more := prefix+entry.Name, w.ctx.Err() == nil
		switch {
		case !more, ignored.excludes(path, entry.Kind == gate.Directory):
		case entry.Kind == gate.Directory:
			more = w.folder(entry.Landing, ignored)
		case entry.Err != nil, entry.Kind == gate.File && w.selects(path):
			more = w.yield(candidate{path, entry.Landing, entry.Err})
		}
		if !more {
			return false
		}
	}
	return true
}

// selects applies the glob to a path as seen from the root, and from the start.
func (w *walk) selects(path string) bool {
	if w.glob == nil {
		return true
	}
	for _, spelling := range []string{path, strings.TrimPrefix(path, w.start)} {
		if index, selected := w.glob.Match(spelling, false); index >= 0 {
			return selected
		}
	}
	return w.glob[0].IsException()
}
