package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/tool/core"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
)

const maxPageBytes = 64 << 10

// A page keeps a range of the lines that stream through it, and counts them all.
type page struct {
	first, limit int // the range, in lines from 1
	skip         int // bytes to leave out of the first line

	text     []byte // at most a character over maxPageBytes
	kept     int    // line ends in text
	skipped  int
	ends     int  // line ends seen
	openLine bool // the last byte seen was not a line end
}

// A reader's parts are reused: they are larger than most files.
type reader struct {
	buffer [64 << 10]byte
	hash   *blake3.Hasher
}

var readers = sync.Pool{New: func() any { return &reader{hash: blake3.New()} }}

// readFile streams all of file through the page, and returns its version.
func (p *page) readFile(ctx context.Context, file io.Reader) (version string, err error) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.hash.Reset()
	for first := true; ctx.Err() == nil; first = false {
		n, err := file.Read(r.buffer[:])
		if errors.Is(err, io.EOF) {
			return document.Version(r.hash.Sum(nil)).String(), nil
		}
		if err == nil && first {
			err = grep.Sniff(r.buffer[:n])
		}
		if err != nil {
			return "", err
		}
		_, _ = r.hash.Write(r.buffer[:n]) // cannot fail
		p.add(r.buffer[:n])
	}
	return "", ctx.Err()
}

// add takes the next bytes of the stream, of which there must be some.
func (p *page) add(chunk []byte) {
	p.openLine = chunk[len(chunk)-1] != '\n'
	line := p.ends + 1
	p.ends += bytes.Count(chunk, []byte("\n"))
	if p.ends+1 < p.first {
		return
	}
	for piece := range bytes.Lines(chunk) {
		room := maxPageBytes + utf8.UTFMax - len(p.text)
		if p.kept == p.limit || room == 0 {
			return
		}
		if line == p.first {
			drop := min(p.skip-p.skipped, len(bytes.TrimSuffix(piece, []byte("\n"))))
			piece, p.skipped = piece[drop:], p.skipped+drop
		}
		if line >= p.first {
			piece = piece[:min(len(piece), room)]
			p.text = append(p.text, piece...)
			p.kept += bytes.Count(piece, []byte("\n"))
		}
		line++
	}
}

// describe fills in what the page holds. It ends at a line end unless its first
// line alone is too long.
func (p *page) describe(result *readResult) error {
	result.TotalLines = p.ends
	if p.openLine {
		result.TotalLines++
	}
	text := p.text
	if len(text) > maxPageBytes {
		if end := bytes.LastIndexByte(text[:maxPageBytes], '\n'); end >= 0 {
			text = text[:end+1]
		} else {
			text, result.Truncated = text[:len(core.Cut(string(text), maxPageBytes))], true
			result.Note = fmt.Sprintf("line %d is cut: for more of it, read with offset %d and skip_bytes %d",
				p.first, p.first, p.skipped+len(text))
		}
	}
	if p.first > max(result.TotalLines, 1) {
		result.Note = fmt.Sprintf("offset %d is past the last line", p.first)
	}
	next := p.first
	for line := range bytes.Lines(text) {
		if err := p.checkText(result.Path, next, line); err != nil {
			return err
		}
		next++
	}
	if result.Text = string(text); next > p.first && next <= result.TotalLines {
		result.NextOffset = next
	}
	return nil
}

func (p *page) checkText(path string, number int, line []byte) error {
	switch {
	case number == p.first && p.skipped > 0 && !utf8.RuneStart(line[0]):
		return fault.New(fault.InvalidArgs, "read", "skip_bytes ends inside a character", "skip a byte or two more")
	case bytes.IndexByte(line, 0) >= 0:
		return unreadable("read", path, grep.ErrBinary)
	case !utf8.Valid(line):
		return fault.New(fault.InvalidArgs, "read", fmt.Sprintf("%q is not UTF-8 text: see line %d", path, number),
			"convert it to UTF-8, read other lines, or use search, which shows such bytes as U+FFFD")
	}
	return nil
}
