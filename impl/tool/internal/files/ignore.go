package files

import (
	"io"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
)

const maxIgnoreBytes = 1 << 20

// ignores are the .gitignore files in force in a folder, the innermost first.
// Nil is none.
type ignores struct {
	prefix   string // the folder that holds this one, with a final slash unless it is the root
	patterns pattern.List
	outer    *ignores
}

func (i *ignores) excludes(path string, folder bool) bool {
	for ; i != nil; i = i.outer {
		if index, ignored := i.patterns.Match(path[len(i.prefix):], folder); index >= 0 {
			return ignored
		}
	}
	return false
}

// enter returns the files in force in the folder that has these entries. A
// .gitignore that cannot be read excludes nothing, as in git.
func (i *ignores) enter(workspace *gate.Workspace, prefix string, entries []gate.Entry) *ignores {
	at := slices.IndexFunc(entries, func(entry gate.Entry) bool { return entry.Name == ".gitignore" })
	if at < 0 {
		return i
	}
	file, _, err := workspace.Open(entries[at].Landing)
	if err != nil {
		return i
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxIgnoreBytes+1))
	if err != nil || len(text) > maxIgnoreBytes {
		return i
	}
	return &ignores{prefix, parseIgnore(string(text)), i}
}

// literalBraces is needed because git has no {a,b}.
var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parseIgnore(text string) pattern.List {
	var patterns pattern.List
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimRight(line, " ")
		if strings.HasSuffix(trimmed, `\`) && trimmed != line {
			trimmed += " "
		}
		if parsed, err := pattern.Parse(literalBraces.Replace(trimmed)); err == nil && line[0] != '#' {
			patterns = append(patterns, parsed)
		}
	}
	return patterns
}
