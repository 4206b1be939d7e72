package files

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
)

const (
	defaultResults  = 200
	maxResults      = 10_000
	maxContextLines = 50
	maxPatternBytes = 4096
)

type searchArgs struct {
	Pattern    string `json:"pattern,omitempty" jsonschema:"a regular expression in Go's RE2 syntax, matched against each line; leave it out to list the files that fit glob"`
	Literal    bool   `json:"literal,omitempty" jsonschema:"take pattern as plain text"`
	IgnoreCase bool   `json:"ignore_case,omitempty" jsonschema:"match pattern without regard to case"`
	Glob       string `json:"glob,omitempty" jsonschema:"only files that fit, such as *.go (at any depth) or src/**/*.{ts,tsx}; a leading ! leaves them out instead"`
	Path       string `json:"path,omitempty" jsonschema:"the folder or file to search; the whole workspace by default"`
	Context    int    `json:"context,omitempty" jsonschema:"lines to show before and after each match, up to 50"`
	Limit      int    `json:"limit,omitempty" jsonschema:"the most matches or files to answer; 200 by default, up to 10000"`
}

// Search returns the tool that finds lines by a pattern, or files by a glob.
func Search(workspace *gate.Workspace) *tool.Tool {
	return tool.New(tool.Spec{
		Name: "search",
		Description: "Find the lines that match a regular expression or, given only a glob, the files that fit it. " +
			"Honours .gitignore and skips binary files. Says what it could not read, and whether it stopped early.",
		Risk:           tool.Read,
		Profile:        tool.Profile{AuditFields: []string{"path", "glob"}},
		MaxInputBytes:  64 << 10,
		MaxOutputBytes: 16 * maxAnswerBytes, // room for JSON's keys and escapes
	}, func(ctx context.Context, _ tool.Context, args searchArgs) (*findings, error) {
		return search(ctx, workspace, args)
	})
}

func search(ctx context.Context, workspace *gate.Workspace, args searchArgs) (*findings, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	glob, err := args.glob(workspace.Root())
	if err != nil {
		return nil, err
	}
	matcher, err := args.matcher()
	if err != nil {
		return nil, err
	}
	start, err := LocatePresent(workspace, cmp.Or(args.Path, "."))
	if err != nil {
		return nil, err
	}
	found := &findings{limit: min(cmp.Or(args.Limit, defaultResults), maxResults)}
	if matcher == nil {
		found.addFiles(candidates(ctx, workspace, start, glob))
	} else {
		s := scan{workspace, matcher, args.Context, found.limit}
		s.run(ctx, start, glob, found)
	}
	return found, ctx.Err()
}

func (a searchArgs) check() error {
	switch {
	case a.Pattern == "" && a.Glob == "":
		return badSearch("there is neither a pattern nor a glob", "give a pattern to find lines, or a glob to find files")
	case len(a.Pattern) > maxPatternBytes || len(a.Glob) > maxPatternBytes:
		return badSearch(fmt.Sprintf("the pattern or glob is over %d bytes", maxPatternBytes), "search for a part of it")
	case a.Context < 0 || a.Context > maxContextLines:
		return badSearch(fmt.Sprintf("context is %d", a.Context), fmt.Sprintf("ask for 0 to %d lines", maxContextLines))
	case a.Limit < 0:
		return badSearch(fmt.Sprintf("limit is %d", a.Limit), fmt.Sprintf("ask for 1 to %d results", maxResults))
	}
	return nil
}

func (a searchArgs) glob(root string) (pattern.List, error) {
	text := a.Glob
	if text == "" {
		return nil, nil
	}
	if below, ok := strings.CutPrefix(text, filepath.ToSlash(root)+"/"); ok {
		text = "/" + below
	}
	if strings.Contains("/"+text+"/", "/../") {
		return nil, badSearch(fmt.Sprintf(`the glob %q holds ".."`, a.Glob), "write it from the workspace's root")
	}
	if strings.HasSuffix(text, "/") {
		text += "**"
	}
	parsed, err := pattern.Parse(text)
	if err != nil {
		return nil, badSearch(fmt.Sprintf("the glob %q %v", a.Glob, err), "write it like *.go or src/**/*.{ts,tsx}")
	}
	return pattern.List{parsed}, nil
}

func (a searchArgs) matcher() (*grep.Matcher, error) {
	text, recovery := a.Pattern, "correct it (RE2 has no look-around or back-references), or set literal"
	if text == "" {
		return nil, nil
	}
	if a.Literal {
		text, recovery = regexp.QuoteMeta(text), "search for one of its lines"
	}
	matcher, err := grep.Compile(text, a.IgnoreCase)
	if err != nil {
		return nil, badSearch("bad pattern: "+err.Error(), recovery)
	}
	return matcher, nil
}

func badSearch(subject, recovery string) error {
	return fault.New(fault.InvalidArgs, "search", subject, recovery)
}
