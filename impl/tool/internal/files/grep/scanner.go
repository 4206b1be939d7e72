package grep

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
)

const (
	chunkBytes = 128 << 10
	// MaxLineBytes bounds a line together with the lines of context around it.
	MaxLineBytes = 64 << 20
	sniffBytes   = 8 << 10
)

// Why a stream was not searched, or not to its end.
var (
	ErrBinary   = errors.New("it is a binary file")
	ErrUTF16    = errors.New("it is UTF-16 or UTF-32 text, not UTF-8")
	ErrLongLine = errors.New("it has a line of over 64 MiB")
)

// Sniff returns ErrUTF16 or ErrBinary if a file that starts with head is not
// text in an encoding that extends ASCII.
func Sniff(head []byte) error {
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return ErrUTF16
	}
	if bytes.IndexByte(head[:min(len(head), sniffBytes)], 0) >= 0 {
		return ErrBinary
	}
	return nil
}

// A Hit is a matching line. Its slices last only until the next hit.
type Hit struct {
	Number        int
	Line          []byte // without its line end
	Start         int    // of the first match in Line
	Before, After []byte // whole lines of context
}

// A Scanner searches one stream after another with the same buffer.
type Scanner struct {
	matcher *Matcher
	context int
	buffer  []byte
	next    []int // where each needle occurs next
}

// Scanner returns a scanner whose hits have that many lines of context.
func (m *Matcher) Scanner(context int) *Scanner {
	return &Scanner{m, context, make([]byte, chunkBytes), make([]int, len(m.needles))}
}

// Scan calls found for each matching line of r, until it returns false. A BOM
// and the CR of a CRLF are no part of a line.
func (s *Scanner) Scan(ctx context.Context, r io.Reader, found func(Hit) bool) error {
	var (
		held, from int // buffer[:from] is context, and buffer[from:held] is still to search
		number     = 1 // of the line at from
	)
	for first := true; ctx.Err() == nil; first = false {
		n, err := io.ReadFull(r, s.buffer[held:])
		ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !ended {
			return err
		}
		text := s.buffer[:held+n]
		if first {
			if err := Sniff(text); err != nil {
				return err
			}
			text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		}
		if ended {
			s.search(text, from, len(text), number, found)
			return nil
		}
		// Leave the last lines for later: their context has not been read.
		to := max(from, linesBack(text, bytes.LastIndexByte(text, '\n')+1, s.context))
		if !s.search(text, from, to, number, found) {
			return nil
		}
		number += bytes.Count(text[from:to], []byte("\n"))
		keep := linesBack(text, to, s.context)
		held, from = copy(s.buffer, text[keep:]), to-keep
		if held >= MaxLineBytes {
			return ErrLongLine
		}
		if held > len(s.buffer)/2 && len(s.buffer) < MaxLineBytes {
			s.buffer = slices.Grow(s.buffer, len(s.buffer))[:2*len(s.buffer)]
		}
	}
	return ctx.Err()
}

// search looks at the whole lines text[from:to], the first of which has the given number.
func (s *Scanner) search(text []byte, from, to, number int, found func(Hit) bool) (more bool) {
	for i := range s.next {
		s.next[i] = -1
	}
	for counted := from; from < to; {
		at := s.candidate(text[:to], from)
		if at == to {
			break
		}
		start := from + bytes.LastIndexByte(text[from:at], '\n') + 1
		from = linesOn(text, at, 1)
		line := TrimLineEnd(text[start:from])
		match := s.matcher.regexp.FindIndex(line)
		if match == nil {
			continue
		}
		number += bytes.Count(text[counted:start], []byte("\n"))
		counted = start
		if !found(Hit{number, line, match[0], text[linesBack(text, start, s.context):start], text[from:linesOn(text, from, s.context)]}) {
			return false
		}
	}
	return true
}

// candidate returns a position in the first line, from from on, that may match.
func (s *Scanner) candidate(text []byte, from int) int {
	if len(s.next) == 0 {
		return from
	}
	for i := range s.next {
		if s.next[i] < from {
			s.next[i] = s.matcher.needles[i].index(text, from)
		}
	}
	return slices.Min(s.next)
}

// TrimLineEnd returns line without its LF or CRLF.
func TrimLineEnd(line []byte) []byte {
	if line, ok := bytes.CutSuffix(line, []byte("\n")); ok {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return line
}

// linesBack returns the start of the line n lines before the one that starts at at.
func linesBack(text []byte, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		at = bytes.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

// linesOn returns the position after the next n line ends.
func linesOn(text []byte, at, n int) int {
	for ; n > 0; n-- {
		end := bytes.IndexByte(text[at:], '\n')
		if end < 0 {
			return len(text)
		}
		at += end + 1
	}
	return at
}
