package witness

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// BytesInput returns the input for bytes, a string or a history. A long run of
// zeros at the end is counted instead of spelled out.
func BytesInput(name string, data []byte) Input {
	const worthCounting = 16
	head := bytes.TrimRight(data, "\x00")
	if len(data)-len(head) < worthCounting {
		head = data
	}
	text := hex.EncodeToString(head)
	return Input{Name: name, Hex: &text, Zeros: len(data) - len(head)}
}

// Len returns the number of bytes in a decoded input that has Hex.
func (in Input) Len() int { return len(*in.Hex)/2 + in.Zeros }

// Bytes returns the contents of a decoded input that has Hex, in a new slice whose
// capacity is its length.
func (in Input) Bytes() []byte {
	data := make([]byte, in.Len())
	_, _ = hex.Decode(data, []byte(*in.Hex)) // Decode has checked the digits
	return data
}

// Value returns the input's value for people, on one line of bounded length.
func (in Input) Value() string {
	const shown = 48
	switch {
	case in.Bool != nil:
		return strconv.FormatBool(*in.Bool)
	case in.Hex == nil:
		return in.Int
	}
	head := make([]byte, min(in.Len(), shown))
	_, _ = hex.Decode(head, []byte((*in.Hex)[:min(len(*in.Hex), 2*shown)]))
	text := strconv.Quote(string(head))
	if isBinary(head) {
		text = "hex " + hex.EncodeToString(head)
	}
	switch {
	case in.Len() <= shown:
		return text
	case strings.Trim(*in.Hex, "0") == "":
		return fmt.Sprintf("%d zero bytes", in.Len())
	}
	return fmt.Sprintf("%s... (%d bytes)", text, in.Len())
}

// isBinary reports whether data reads better in hex than as a quoted string.
func isBinary(data []byte) bool {
	odd := 0
	for _, r := range string(data) {
		if r == utf8.RuneError || !strconv.IsPrint(r) {
			odd++
		}
	}
	return odd > 4 && odd > len(data)/3
}

func (in Input) validate() error {
	values := 0
	for _, set := range []bool{in.Bool != nil, in.Int != "", in.Hex != nil} {
		if set {
			values++
		}
	}
	switch {
	case values != 1:
		return errors.New(`it needs exactly one of "bool", "int" and "hex"`)
	case in.Zeros != 0 && in.Hex == nil:
		return errors.New(`"zeros" needs "hex"`)
	case in.Zeros < 0 || in.Zeros > MaxZeros:
		return fmt.Errorf(`"zeros" must be in 0..%d`, MaxZeros)
	case in.Hex != nil:
		_, err := hex.DecodeString(*in.Hex)
		return err
	case in.Int != "":
		_, signedErr := strconv.ParseInt(in.Int, 10, 64)
		_, unsignedErr := strconv.ParseUint(in.Int, 10, 64)
		if signedErr != nil && unsignedErr != nil {
			return fmt.Errorf("%.40q is not a decimal integer of at most 64 bits", in.Int)
		}
	}
	return nil
}
