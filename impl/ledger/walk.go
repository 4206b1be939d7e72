package ledger

import (
	"bytes"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

// A position is the end of a verified line. The zero position is a ledger's start.
type position struct {
	Cursor  chain.Cursor
	Segment segment // which holds the line
	Offset  int64   // in the segment, just past the newline
	Length  int     // of the line, without the newline
	Total   int64   // bytes in all lines so far
}

// accept is the one check that every line goes through, whether it is being
// read or written. If l, which lies in the segment in, passes, p moves past it.
func (p *position) accept(l *line, in segment) error {
	seq := p.Cursor.Next
	if len(l.raw) > MaxLineBytes {
		return tooLong(seq)
	}
	if err := verdictError(p.Cursor.Step(&l.Envelope, l.hash), l, seq); err != nil {
		return err
	}
	if in != p.Segment {
		p.Segment, p.Offset = in, 0
	}
	p.Length = len(l.raw)
	p.Offset += int64(p.Length) + 1
	p.Total += int64(p.Length) + 1
	return nil
}

func (p *position) head() *Head {
	if p.Cursor.Next == 0 {
		return nil
	}
	return &Head{p.Cursor.Next - 1, p.Cursor.Prev}
}

// An ending is where a walk found the ledger to stop.
type ending struct {
	segment segment // the last one, which may have no line yet
	offset  int64   // just past its last newline
	torn    int64   // bytes after that
}

// A visitor is lent each line just after it was accepted. An error ends the walk.
type visitor func(*line) error

// Reads start small, as most walks are short, and double up to a size that
// keeps several cores busy.
const (
	firstReadBytes = 32 << 10
	fullReadBytes  = 2 << 20
	coreShareBytes = 128 << 10 // the least that is worth a goroutine
)

// walk verifies the lines from p to the ledger's end, and moves p past them. It
// needs no lock.
func (p *position) walk(folder disk.Folder, visit visitor) (ending, error) {
	if p.isEnd(folder) {
		return ending{segment: p.Segment, offset: p.Offset}, nil
	}
	segments, err := listSegments(folder)
	if err != nil {
		return ending{}, err
	}
	if p.Cursor.Next > 0 {
		current := slices.Index(segments, p.Segment)
		if current < 0 {
			return ending{}, corrupt(p.Cursor.Next-1, "its segment %s has gone", p.Segment.name())
		}
		segments = segments[current:]
	}
	w := walker{position: p, visit: visit}
	var end ending
	for i, next := range segments {
		switch {
		case end.torn > 0:
			return end, corrupt(p.Cursor.Next, "it has no newline, yet %s is not the last segment", end.segment.name())
		case i == 0 && p.Cursor.Next > 0:
			end = ending{segment: next, offset: p.Offset}
		case next != segment(p.Cursor.Next):
			return end, corrupt(p.Cursor.Next, "the next segment is %s where %s is due: a segment, or part of one, is missing or out of place",
				next.name(), segment(p.Cursor.Next).name())
		default:
			end = ending{segment: next}
		}
		if err := w.readSegment(folder, &end); err != nil {
			return end, err
		}
	}
	return end, nil
}

// isEnd is a cheap test that nothing follows p. When in doubt it says no.
func (p *position) isEnd(folder disk.Folder) bool {
	if size, err := folder.Size(p.Segment.name()); err != nil || size != p.Offset {
		return false
	}
	_, err := folder.Size(segment(p.Cursor.Next).name())
	return errors.Is(err, fs.ErrNotExist)
}

// A walker holds the buffers of one walk.
type walker struct {
	*position
	visit  visitor
	buffer []byte
	shares [8][]line // scanned lines, one slice for each core in use
}

// readSegment moves end to the end of its segment.
func (w *walker) readSegment(folder disk.Folder, end *ending) error {
	name := end.segment.name()
	size, err := folder.Size(name)
	if err != nil {
		return storageError(actionRead, err)
	}
	if size < end.offset {
		return corrupt(w.Cursor.Next-1, "it was cut from %s after it had been read", name)
	}
	for want := max(firstReadBytes, len(w.buffer)); end.offset < size; {
		if len(w.buffer) < want {
			w.buffer = make([]byte, min(int64(want), size-end.offset))
		}
		// Each read starts at a line's start. Keeping half a line from the read
		// before could splice a torn tail to what a repair wrote in its place.
		n, err := folder.ReadAt(name, w.buffer, end.offset)
		if err != nil {
			return storageError(actionRead, err)
		}
		whole := bytes.LastIndexByte(w.buffer[:n], '\n') + 1
		switch {
		case whole > 0:
			if err := w.consume(w.buffer[:whole], end.segment); err != nil {
				return err
			}
			end.offset += int64(whole)
			want = min(2*want, fullReadBytes)
		case n > MaxLineBytes:
			return tooLong(w.Cursor.Next)
		case n < len(w.buffer) || end.offset+int64(n) >= size:
			end.torn = int64(n)
			return w.checkTail(w.buffer[:n])
		default:
			want = min(2*len(w.buffer), MaxLineBytes+1)
		}
	}
	return nil
}

// checkTail refuses bytes after the last newline that no interrupted append could
// have left, so that a repair does not cut them off.
func (w *walker) checkTail(tail []byte) error {
	switch {
	case len(tail) > MaxLineBytes:
		return tooLong(w.Cursor.Next)
	case bytes.Contains(tail, []byte("}\r")):
		return corrupt(w.Cursor.Next, "its line end was turned into CR")
	}
	return nil
}

// consume checks and visits whole lines. Scanning and hashing, which are nearly
// all the work, need no context and are spread over the cores.
func (w *walker) consume(text []byte, in segment) error {
	shares := w.shares[:1]
	if most := len(text) / coreShareBytes; most > 1 {
		shares = w.shares[:min(most, len(w.shares), runtime.GOMAXPROCS(0))]
	}
	var scanning sync.WaitGroup
	for i := len(shares) - 1; i > 0; i-- {
		cut := bytes.LastIndexByte(text[:len(text)/(i+1)*i], '\n') + 1
		share := text[cut:]
		text = text[:cut]
		scanning.Go(func() { shares[i] = scanLines(shares[i][:0], share) })
	}
	shares[0] = scanLines(shares[0][:0], text)
	scanning.Wait()
	for _, lines := range shares {
		for i := range lines {
			if err := w.accept(&lines[i], in); err != nil {
				return err
			}
			if err := w.visit(&lines[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// scanLines appends the lines of text, up to the first that is sure to be refused.
func scanLines(lines []line, text []byte) []line {
	for len(text) > 0 {
		end := bytes.IndexByte(text, '\n')
		lines = append(lines, line{})
		last := &lines[len(lines)-1]
		if last.scan(text[:end:end]); !last.Parsed {
			break
		}
		text = text[end+1:]
	}
	return lines
}
