package files

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
)

const (
	maxAnswerBytes  = 512 << 10 // of paths and lines
	maxShownBytes   = 400       // of one line
	maxProblemsKept = 20
)

// findings are the answer of a search, or one batch's share of it.
type findings struct {
	Matches         []match   `json:"matches,omitzero"`
	Files           []string  `json:"files,omitzero"`
	StoppedEarly    bool      `json:"stopped_early"` // there is at least one more result
	Unreadable      []problem `json:"unreadable,omitempty"`
	UnreadableCount int       `json:"unreadable_count,omitempty"`
	BinaryFiles     int       `json:"binary_files_skipped,omitempty"`

	limit, bytes int
}

type match struct {
	Path   string   `json:"path"`
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	Column int      `json:"column,omitempty"` // the match's first byte, from 1, when Text is a window
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
}

type problem struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// admit reports whether there is room for one more result of that size.
func (f *findings) admit(size int) bool {
	f.bytes += size
	f.StoppedEarly = len(f.Matches)+len(f.Files) == f.limit || f.bytes > maxAnswerBytes
	return !f.StoppedEarly
}

func (f *findings) addMatch(m match) bool {
	size := len(m.Path) + len(m.Text)
	for _, lines := range [][]string{m.Before, m.After} {
		for _, line := range lines {
			size += len(line) + 1
		}
	}
	if f.admit(size) {
		f.Matches = append(f.Matches, m)
	}
	return !f.StoppedEarly
}

func (f *findings) addProblem(p problem) {
	if f.UnreadableCount++; len(f.Unreadable) < maxProblemsKept {
		f.Unreadable = append(f.Unreadable, p)
	}
}

func (f *findings) addFiles(candidates iter.Seq[candidate]) {
	f.Files = []string{}
	for file := range candidates {
		if file.err != nil {
			f.addProblem(problem{file.path, reason(file.err)})
			continue
		}
		if !f.admit(len(file.path)) {
			return
		}
		f.Files = append(f.Files, file.path)
	}
}

// merge appends a batch's findings, and reports whether there is room for more.
func (f *findings) merge(batch *findings) bool {
	for _, p := range batch.Unreadable {
		f.addProblem(p)
	}
	f.UnreadableCount += batch.UnreadableCount - len(batch.Unreadable)
	f.BinaryFiles += batch.BinaryFiles
	for _, m := range batch.Matches {
		if !f.addMatch(m) {
			return false
		}
	}
	f.StoppedEarly = batch.StoppedEarly
	return !f.StoppedEarly
}

func newMatch(path string, hit grep.Hit) match {
	m := match{Path: path, Line: hit.Number, Text: window(hit.Line, hit.Start), Before: shown(hit.Before), After: shown(hit.After)}
	if len(hit.Line) > maxShownBytes {
		m.Column = hit.Start + 1
	}
	return m
}

func shown(text []byte) []string {
	var lines []string
	for line := range bytes.Lines(text) {
		lines = append(lines, window(grep.TrimLineEnd(line), 0))
	}
	return lines
}

// window returns line, or if it is long the part around at, with "…" where it is cut.
func window(line []byte, at int) string {
	start := max(0, min(at-maxShownBytes/4, len(line)-maxShownBytes))
	end := min(len(line), start+maxShownBytes)
	var before, after string
	if start > 0 {
		start, before = characterStart(line, start), "…"
	}
	if end < len(line) {
		end, after = characterStart(line, end), "…"
	}
	return before + string(bytes.ToValidUTF8(line[start:end], []byte("\uFFFD"))) + after
}

func characterStart(line []byte, at int) int {
	for lowest := max(0, at-utf8.UTFMax+1); at > lowest && !utf8.RuneStart(line[at]); {
		at--
	}
	return at
}
