package htmlreport

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
)

// A library holds a bundle's sources.
type library struct {
	report *bundle.Report
	files  bundle.Reader
	read   map[string][]string // by name in the bundle
	byKey  map[string]*source  // those of the module, by key of Report.Sources
	listed []*source
}

// A source is a file of the module, and what the proofs reached of it.
type source struct {
	ID, Path  string
	Lines     []sourceLine
	Reached   int      // lines
	Functions int      // that have statements
	Unreached []string // the functions of which no line was reached
}

type sourceLine struct {
	Number  int
	Text    string
	Reached bool
}

// A place is a line of source. It has an Anchor if the page lists its file.
type place struct{ Where, Anchor string }

func newLibrary(r *bundle.Report, files bundle.Reader) (*library, error) {
	lib := &library{report: r, files: files, read: map[string][]string{}, byKey: map[string]*source{}}
	for _, key := range slices.Sorted(maps.Keys(r.Sources)) {
		if r.Sources[key].Path == "" {
			continue
		}
		lines, err := lib.lines(r.Sources[key].File)
		if err != nil {
			return nil, err
		}
		s := &source{ID: fmt.Sprint("s", len(lib.listed)), Path: r.Sources[key].Path}
		for i, text := range lines {
			s.Lines = append(s.Lines, sourceLine{Number: i + 1, Text: text})
		}
		lib.byKey[key], lib.listed = s, append(lib.listed, s)
	}
	for _, h := range r.Harnesses {
		if err := lib.markReached(h.Lines); err != nil {
			return nil, err
		}
	}
	for _, s := range lib.listed {
		s.findUnreached()
	}
	return lib, nil
}

// lines returns the lines of a file of the bundle, or none if name is "".
func (lib *library) lines(name string) ([]string, error) {
	if lines, ok := lib.read[name]; ok || name == "" {
		return lines, nil
	}
	data, err := lib.files.ReadFile(name)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		lib.read[name] = append(lib.read[name], strings.TrimRight(line, "\r\n"))
	}
	return lib.read[name], err
}

func (lib *library) markReached(name string) error {
	if name == "" {
		return nil
	}
	reached, err := bundle.ReadJSON[bundle.Lines](lib.files, name)
	for key, numbers := range reached {
		for _, n := range numbers {
			if s := lib.byKey[key]; s != nil && 1 <= n && n <= len(s.Lines) && !s.Lines[n-1].Reached {
				s.Lines[n-1].Reached = true
				s.Reached++
			}
		}
	}
	return err
}

// findUnreached works by functions because many statements, such as a break or a
// constant's assignment, have no instruction of their own and would look unreached.
func (s *source) findUnreached() {
	var text strings.Builder
	for _, line := range s.Lines {
		text.WriteString(line.Text + "\n")
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", text.String(), parser.SkipObjectResolution)
	if err != nil {
		return // the listing is still of use
	}
	lineOf := func(pos token.Pos) int { return positions.PositionFor(pos, false).Line }
	for _, decl := range file.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok || f.Body == nil || len(f.Body.List) == 0 {
			continue
		}
		s.Functions++
		if !slices.ContainsFunc(s.Lines[lineOf(f.Pos())-1:lineOf(f.Body.Rbrace)], func(l sourceLine) bool { return l.Reached }) {
			s.Unreached = append(s.Unreached, f.Name.Name)
		}
	}
}

// Entered returns the number of functions that the proofs reach.
func (s *source) Entered() int { return s.Functions - len(s.Unreached) }

// locate returns the place of a "file:line".
func (lib *library) locate(where string) place {
	colon := strings.LastIndexByte(where, ':')
	line, _ := strconv.Atoi(where[colon+1:])
	if s := lib.byKey[where[:max(colon, 0)]]; s != nil && 1 <= line && line <= len(s.Lines) {
		return place{where, fmt.Sprintf("%s-%d", s.ID, line)}
	}
	return place{Where: where}
}
