package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/internal/visible"
)

const defaultPageLines = 2000

type readArgs struct {
	Path      string `json:"path" jsonschema:"the file or folder, from the workspace's root; . is the root"`
	Offset    int    `json:"offset,omitempty" jsonschema:"the first line to show, counted from 1"`
	Limit     int    `json:"limit,omitempty" jsonschema:"the most lines to show; 2000 by default"`
	SkipBytes int    `json:"skip_bytes,omitempty" jsonschema:"bytes to leave out of the first line, to go on with one that was cut"`
}

type readResult struct {
	Path       string `json:"path"`
	Folder     bool   `json:"folder,omitempty"`
	Text       string `json:"text"`
	Version    string `json:"version,omitempty"`
	TotalLines int    `json:"total_lines"`
	NextOffset int    `json:"next_offset,omitempty"`
	Truncated  bool   `json:"truncated,omitempty"`
	Note       string `json:"note,omitempty"`
}

// Read returns the tool that shows a page of a text file or of a folder's entries.
func Read(workspace *gate.Workspace) *tool.Tool {
	return tool.New(tool.Spec{
		Name: "read",
		Description: "Read a UTF-8 text file, or list a folder. A page holds at most 64 KiB; if there is more, " +
			"the answer has next_offset. Pass its version to edit to be sure that the file has not changed.",
		Risk:           tool.Read,
		Profile:        tool.Profile{AuditFields: []string{"path"}},
		MaxInputBytes:  64 << 10,
		MaxOutputBytes: 1 << 20,
	}, func(ctx context.Context, _ tool.Context, args readArgs) (readResult, error) {
		return read(ctx, workspace, args)
	})
}

func read(ctx context.Context, workspace *gate.Workspace, args readArgs) (readResult, error) {
	if args.Offset < 0 || args.Limit < 0 || args.SkipBytes < 0 {
		return readResult{}, fault.New(fault.InvalidArgs, "read", "offset, limit and skip_bytes cannot be negative",
			"count lines from 1, or leave the argument out")
	}
	at, err := LocatePresent(workspace, args.Path)
	if err != nil {
		return readResult{}, err
	}
	result := readResult{Path: cmp.Or(at.Address().String(), ".")}
	page := &page{first: max(args.Offset, 1), limit: cmp.Or(args.Limit, defaultPageLines), skip: args.SkipBytes}
	switch file, _, err := workspace.Open(at); {
	case errors.Is(err, gate.ErrFolder):
		result.Folder = true
		if err := list(workspace, at, page); err != nil {
			return readResult{}, err
		}
	case err != nil:
		return readResult{}, err
	default:
		defer file.Close()
		if result.Version, err = page.readFile(ctx, file); err != nil {
			return readResult{}, unreadable("read", result.Path, err)
		}
	}
	return result, page.describe(&result)
}

// list writes a folder's entries as lines, with a slash after each folder.
func list(workspace *gate.Workspace, folder gate.Landing, page *page) error {
	entries, err := workspace.List(folder)
	for _, entry := range entries {
		switch {
		case entry.Err != nil:
			page.add(fmt.Appendf(nil, "%s\t(cannot be opened: %s)\n", visible.Line(entry.Name), reason(entry.Err)))
		case entry.Kind == gate.File:
			page.add([]byte(entry.Name + "\n"))
		default:
			page.add([]byte(entry.Name + "/\n"))
		}
	}
	return err
}
