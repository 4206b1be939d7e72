// Package fmt models formatting as opaque text.
package fmt

import (
	"errors"
	"io"

	"github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"
)

// Sprint is fmt.Sprint.
func Sprint(operands ...any) string {
	for _, operand := range operands {
		intrinsic.Format(operand)
	}
	return intrinsic.Opaque()
}

// Sprintln is fmt.Sprintln.
func Sprintln(operands ...any) string { return Sprint(operands...) }

// Sprintf is fmt.Sprintf.
func Sprintf(format string, operands ...any) string { return Sprint(operands...) }

// Fprint is fmt.Fprint. It is supported on a strings.Builder, if its results are ignored.
func Fprint(w io.Writer, operands ...any) (int, error) {
	fprint(w, operands...)
	return len(intrinsic.Opaque()), nil
}

// Fprintln is like [Fprint].
func Fprintln(w io.Writer, operands ...any) (int, error) { return Fprint(w, operands...) }

// Fprintf is like [Fprint].
func Fprintf(w io.Writer, format string, operands ...any) (int, error) {
	fprintf(w, format, operands...)
	return len(intrinsic.Opaque()), nil
}

// The lowering calls fprintf and fprint where the results are ignored.
func fprintf(w io.Writer, _ string, operands ...any) { fprint(w, operands...) }

func fprint(w io.Writer, operands ...any) {
	text := Sprint(operands...)
	if builder, ok := w.(interface{ AddIfSelf(any, string) bool }); !ok || !builder.AddIfSelf(w, text) {
		_, _ = w.Write([]byte(text))
	}
}

// Errorf is fmt.Errorf: its text is opaque, but it wraps what the original wraps.
func Errorf(format string, operands ...any) error {
	text := Sprint(operands...)
	if len(operands) == 0 {
		return errors.New(text)
	}
	wrapped, count := wrappedOperands(format, len(operands))
	var causes []error
	if count > 0 {
		causes = make([]error, 0, len(operands))
	}
	for i, operand := range operands {
		if err, ok := operand.(error); wrapped[i] && ok {
			causes = append(causes, err)
		}
	}
	switch {
	case count == 0:
		return errors.New(text)
	case count == 1 && len(causes) == 0:
		return &wrapError{text, nil}
	case count == 1:
		return &wrapError{text, causes[0]}
	case len(causes) == 0:
		return &wrapErrors{text, nil}
	}
	return &wrapErrors{text, append([]error(nil), causes...)}
}

// wrappedOperands marks the operands that %w takes, and counts the verbs that take one.
func wrappedOperands(format string, operands int) (wrapped []bool, count int) {
	const (
		plain = iota
		flags
		width
		afterWidth
		dot
		precision
		verb
	)
	wrapped = make([]bool, operands)
	state, next := plain, 0
	for i := range len(format) {
		c := format[i]
		digit := '0' <= c && c <= '9'
		switch {
		case state == plain:
			if c == '%' {
				state = flags
			}
		case c == '[' || digit && i >= 6 && isDigits(format[i-6:i]):
			intrinsic.Unsupported("fmt.Errorf with an explicit argument index or a huge width")
		case state == flags && (c == '#' || c == '0' || c == '+' || c == '-' || c == ' '):
		case state == flags && c == '*':
			state, next = afterWidth, next+1
		case state <= width && digit:
			state = width
		case state <= afterWidth && c == '.' && i+1 < len(format):
			state = dot
		case state == dot && c == '*':
			state, next = verb, next+1
		case (state == dot || state == precision) && digit:
			state = precision
		case c == '%':
			state = plain
		default:
			if c == 'w' && next < operands {
				wrapped[next] = true
				count++
			}
			state, next = plain, next+1
		}
	}
	return wrapped, count
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

type wrapError struct {
	text  string
	cause error
}

func (e *wrapError) Error() string { return e.text }
func (e *wrapError) Unwrap() error { return e.cause }

type wrapErrors struct {
	text   string
	causes []error
}

func (e *wrapErrors) Error() string   { return e.text }
func (e *wrapErrors) Unwrap() []error { return e.causes }
