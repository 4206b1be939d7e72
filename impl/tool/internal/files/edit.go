package files

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/core"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/patch"
)

const (
	maxAnsweredDiffBytes = 128 << 10
	maxLinesNamed        = 10
	maxNameBytes         = 255
)

type editArgs struct {
	Path       string `json:"path" jsonschema:"the file, from the workspace's root"`
	Old        string `json:"old,omitempty" jsonschema:"the exact text to replace, which must occur once; empty to create the file"`
	New        string `json:"new" jsonschema:"the text to put in its place, taken literally"`
	ReplaceAll bool   `json:"replace_all,omitempty" jsonschema:"replace every occurrence of old"`
	Version    string `json:"version,omitempty" jsonschema:"the version from read or an earlier edit; the edit fails if the file has changed since"`
}

type editResult struct {
	Path         string `json:"path"`
	Created      bool   `json:"created,omitempty"`
	Replacements int    `json:"replacements,omitempty"`
	Version      string `json:"version"`
	Diff         string `json:"diff"`
	Truncated    bool   `json:"truncated,omitempty"`
	DiffBytes    int    `json:"diff_bytes,omitempty"` // the whole diff's size, if it was cut
}

// Edit returns the tool that replaces text in a file, or creates a file.
//
// Settle may be nil. It is called first whenever an edit has taken a document's
// lock, so that a store of proposals can finish a save that a crash cut short.
func Edit(workspace *gate.Workspace, settle func(*document.Locked, gate.Address) error) *tool.Tool {
	return tool.NewPlanned(tool.Spec{
		Name: "edit",
		Description: "Replace literal text that occurs exactly once in a file, or every occurrence with replace_all. " +
			"With an empty old, create the file and its folders; that never overwrites. All other bytes stay as they are.",
		Risk:          tool.Write,
		Profile:       tool.Profile{PathFields: []string{"path"}, MaxFiles: 1, PromptFields: []string{"path"}, AuditFields: []string{"path", "version"}},
		MaxInputBytes: 2 << 20,
	}, func(_ context.Context, _ tool.Context, args editArgs) (tool.Plan[editResult], error) {
		e := &edit{editArgs: args, workspace: workspace, settle: settle}
		if err := e.plan(); err != nil {
			return tool.Plan[editResult]{}, err
		}
		return tool.Plan[editResult]{Files: []gate.Address{e.address}, Diff: e.diff, Version: e.base, Run: e.run}, nil
	})
}

// An edit is one call, and the change that it would make.
type edit struct {
	editArgs
	workspace *gate.Workspace
	settle    func(*document.Locked, gate.Address) error

	address      gate.Address
	base         string // the version that the change rests on; "" for a new file
	content      []byte
	diff         string
	replacements int
}

func (e *edit) plan() error {
	at, err := e.workspace.Locate(e.Path)
	if err != nil {
		return err
	}
	e.address = at.Address()
	switch {
	case e.address == gate.Address{}:
		return fault.New(fault.InvalidArgs, "edit", "the path is the workspace's own folder", "name a file in it")
	case e.Old == "" && at.Present():
		return document.Exists(e.address)
	case e.Old == "" && e.Version != "":
		return e.conflict("no longer exists")
	case e.Old == "" && strings.HasSuffix(e.Path, "/"):
		return e.invalid("names a folder", "create a file in it, and the folder is made too")
	case e.Old == "" && slices.ContainsFunc(strings.Split(e.address.String(), "/"), tooLong):
		return e.invalid(fmt.Sprintf("has a name of over %d bytes", maxNameBytes), "choose a shorter one")
	case e.Old == "":
		e.content, e.diff = []byte(e.New), patch.Creation(e.address.String(), e.New)
		return nil
	case !at.Present():
		return notFound(e.workspace, e.address, "use one of the nearby names, or leave old empty to create the file")
	}
	current, err := document.Read(e.workspace, at)
	if err != nil {
		return err
	}
	return e.rebase(current)
}

func tooLong(name string) bool { return len(name) > maxNameBytes }

// rebase works out the change to a file that holds current.
func (e *edit) rebase(current []byte) error {
	e.base = document.VersionOf(current).String()
	if e.Version != "" && !strings.EqualFold(e.Version, e.base) {
		return e.conflict("is not at the version given")
	}
	if err := grep.Sniff(current); err != nil {
		return unreadable("edit", e.address.String(), err)
	}
	text := string(current)
	replacement := patch.Replacement{Old: e.Old, New: e.New}.For(text)
	e.replacements = strings.Count(text, replacement.Old)
	switch lines := replacement.Lines(text, maxLinesNamed+1); {
	case len(lines) == 0:
		return e.invalid("does not hold old: it occurs 0 times", replacement.MissAdvice(text))
	case len(lines) > 1 && !e.ReplaceAll:
		return e.invalid("holds old "+describeOccurrences(e.replacements, lines),
			"add the text around the one that you mean, or set replace_all")
	case replacement.Old == replacement.New:
		return e.invalid("would not change, since old and new are the same", "give a different new")
	case int64(len(text))+int64(e.replacements)*int64(len(replacement.New)-len(replacement.Old)) > document.MaxBytes:
		return e.invalid(fmt.Sprintf("would grow past %d MiB", document.MaxBytes>>20), "make a smaller change")
	}
	text, e.diff = replacement.Apply(e.address.String(), text)
	e.content = []byte(text)
	return nil
}

func (e *edit) run(ctx context.Context, approved bool) (editResult, error) {
	locked, err := document.Lock(ctx, e.workspace, e.address)
	if err != nil {
		return editResult{}, err
	}
	defer locked.Unlock()
	if e.settle != nil {
		if err := e.settle(locked, e.address); err != nil {
			return editResult{}, err
		}
	}
	if err := e.write(ctx, locked, approved); err != nil {
		return editResult{}, err
	}
	result := editResult{Path: e.address.String(), Created: e.Old == "", Replacements: e.replacements,
		Version: document.VersionOf(e.content).String(), Diff: core.Cut(e.diff, maxAnsweredDiffBytes)}
	if len(result.Diff) < len(e.diff) {
		result.Truncated, result.DiffBytes = true, len(e.diff)
	}
	return result, nil
}

func (e *edit) write(ctx context.Context, locked *document.Locked, approved bool) error {
	if e.Old == "" {
		return locked.Create(e.content)
	}
	current, err := locked.Read()
	if err != nil {
		return err
	}
	if document.VersionOf(current).String() != e.base {
		if approved {
			return e.conflict("changed after the edit was approved")
		}
		if err := e.rebase(current); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return locked.Replace(e.content)
}

func (e *edit) invalid(what, recovery string) error {
	return fault.New(fault.InvalidArgs, "edit", fmt.Sprintf("%q %s", e.address, what), recovery)
}

func (e *edit) conflict(what string) error {
	return fault.New(fault.VersionConflict, "edit", fmt.Sprintf("%q %s", e.address, what), "read it again, and redo the edit")
}

// describeOccurrences takes the number that do not overlap, and the first lines of all.
func describeOccurrences(apart int, lines []int) string {
	var numbers []string
	for _, line := range lines[:min(len(lines), maxLinesNamed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	where := strings.Join(numbers, ", ")
	if len(lines) > maxLinesNamed {
		where += " and further on"
		if apart < len(lines) {
			return fmt.Sprintf("over %d times, at lines %s", maxLinesNamed, where)
		}
	}
	return fmt.Sprintf("%d times, at lines %s", max(apart, len(lines)), where)
}
