// Package patch replaces literal text in a document and describes the change as
// a unified diff. It works on bytes, so that all it does not replace stays as it is.
package patch

import (
	"fmt"
	"strings"
)

// A Replacement swaps one text for another.
type Replacement struct{ Old, New string }

// For returns r as it applies to content: if every line there ends in CRLF,
// then so do the lines of both texts.
func (r Replacement) For(content string) Replacement {
	if ends := strings.Count(content, "\n"); ends == 0 || ends != strings.Count(content, "\r\n") {
		return r
	}
	toCRLF := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
	return Replacement{toCRLF.Replace(r.Old), toCRLF.Replace(r.New)}
}

// Lines returns the numbers of the lines on which the first occurrences of Old
// start, up to most of them. Occurrences that overlap each count.
func (r Replacement) Lines(content string, most int) []int {
	var lines []int
	for line := 1; len(lines) < most; {
		at := strings.Index(content, r.Old)
		if at < 0 {
			break
		}
		lines = append(lines, line+strings.Count(content[:at], "\n"))
		line += strings.Count(content[:at+1], "\n")
		content = content[at+1:]
	}
	return lines
}

// MissAdvice names the likeliest reason why content does not hold Old.
func (r Replacement) MissAdvice(content string) string {
	if toLF := strings.NewReplacer("\r\n", "\n", "\r", "\n"); strings.Contains(toLF.Replace(content), toLF.Replace(r.Old)) {
		return "only the line ends differ: send each CR exactly where the file has it"
	}
	blank := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\u00a0", "")
	if bare := blank.Replace(r.Old); strings.TrimSpace(bare) != "" {
		if lines := (Replacement{Old: bare}).Lines(blank.Replace(content), 1); lines != nil {
			return fmt.Sprintf("the text at line %d differs only in white space: copy it exactly", lines[0])
		}
	}
	return "read the file again, and copy the text exactly"
}

// Apply replaces every occurrence of Old, which must not be empty, and returns
// the result with the diff of the file called name.
func (r Replacement) Apply(name, content string) (result, diff string) {
	d := newDiff("a/"+name, "b/"+name, content)
	for done := 0; ; {
		start, end := r.nextBlock(content, done)
		if start < 0 {
			return strings.ReplaceAll(content, r.Old, r.New), d.finish()
		}
		d.change(start, end, strings.ReplaceAll(content[start:end], r.Old, r.New))
		done = end
	}
}

// nextBlock returns the first run of whole lines, from the line at from, that
// replacing changes. It takes in the line after a replaced line end, which may
// be joined to the one before.
func (r Replacement) nextBlock(content string, from int) (start, end int) {
	at := strings.Index(content[from:], r.Old)
	if at < 0 {
		return -1, -1
	}
	start = from + strings.LastIndexByte(content[from:from+at], '\n') + 1
	for at >= 0 {
		from += at + len(r.Old)
		if from >= end {
			end = from + len(firstLine(content[from:]))
		}
		at = strings.Index(content[from:min(len(content), end+len(r.Old)-1)], r.Old)
	}
	return start, end
}

// Creation returns the diff that creates the file called name.
func Creation(name, content string) string {
	d := newDiff("/dev/null", "b/"+name, "")
	d.change(0, 0, content)
	return d.finish()
}

// firstLine returns text up to and including its first line end.
func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}
