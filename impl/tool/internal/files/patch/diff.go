package patch

import (
	"fmt"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
)

const contextLines = 3

// A diff is a unified diff being written from the top of a document down.
// udiff's own printer takes time quadratic in the number of changes.
type diff struct {
	content  string
	out      strings.Builder
	hunk     strings.Builder
	done     int // how much of content is accounted for
	old, new lineRange
}

// A lineRange is one side of the open hunk.
type lineRange struct{ before, count int }

func (r lineRange) String() string {
	return fmt.Sprintf("%d,%d", r.before+min(r.count, 1), r.count)
}

func newDiff(from, to, content string) *diff {
	d := &diff{content: content}
	fmt.Fprintf(&d.out, "--- %s\n+++ %s\n", from, to)
	return d
}

// change records that the whole lines content[start:end] become text.
func (d *diff) change(start, end int, text string) {
	for _, edit := range udiff.Lines(d.content[start:end], text) {
		d.advance(start + edit.Start)
		d.done = start + edit.End
		d.old.count += d.write('-', d.content[start+edit.Start:d.done])
		d.new.count += d.write('+', edit.New)
	}
}

// advance passes over unchanged lines, and starts a new hunk if there are many.
func (d *diff) advance(to int) {
	if d.hunk.Len() > 0 && strings.Count(d.content[d.done:to], "\n") > 2*contextLines {
		d.closeHunk()
	}
	if d.hunk.Len() == 0 {
		for skip := strings.Count(d.content[d.done:to], "\n") - contextLines; skip > 0; skip-- {
			d.done += len(firstLine(d.content[d.done:]))
			d.old.before++
			d.new.before++
		}
	}
	d.keep(d.content[d.done:to])
}

func (d *diff) keep(text string) {
	lines := d.write(' ', text)
	d.old.count += lines
	d.new.count += lines
	d.done += len(text)
}

func (d *diff) write(mark byte, text string) (lines int) {
	for line := range strings.Lines(text) {
		d.hunk.WriteByte(mark)
		d.hunk.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			d.hunk.WriteString("\n\\ No newline at end of file\n")
		}
		lines++
	}
	return lines
}

func (d *diff) closeHunk() {
	for range contextLines {
		d.keep(firstLine(d.content[d.done:]))
	}
	fmt.Fprintf(&d.out, "@@ -%v +%v @@\n%s", d.old, d.new, d.hunk.String())
	d.hunk.Reset()
	d.old, d.new = lineRange{before: d.old.before + d.old.count}, lineRange{before: d.new.before + d.new.count}
}

func (d *diff) finish() string {
	if d.hunk.Len() > 0 {
		d.closeHunk()
	}
	return d.out.String()
}
