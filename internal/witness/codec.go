package witness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// Limits on what [Decode] accepts.
const (
	MaxFile  = 64 << 20 // bytes of JSON
	MaxZeros = 1 << 30  // for one input
)

// Encode returns the file for w. Equal witnesses give equal bytes.
func Encode(w *Witness) []byte {
	file := *w
	file.Format = Format
	if file.Inputs == nil {
		file.Inputs = []Input{}
	}
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		panic(err) // a Witness holds only strings, numbers and bools
	}
	return append(data, '\n')
}

// Decode reads a witness. It refuses unknown keys, trailing data, a name that is
// used twice, and an input that is not exactly one well-formed value.
func Decode(data []byte) (*Witness, error) {
	w, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("malformed witness: %w", err)
	}
	return w, nil
}

func decode(data []byte) (*Witness, error) {
	if len(data) > MaxFile {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxFile>>20)
	}
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8 text")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	var w Witness
	err := dec.Decode(&w)
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		before := data[:min(max(syntax.Offset-1, 0), int64(len(data)))]
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(before, []byte("\n")), err)
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case err != nil && w.Format <= Format: // a later format may well have other keys
		return nil, err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more after its closing brace")
	}
	return &w, w.validate()
}

func (w *Witness) validate() error {
	if w.Format != Format {
		return fmt.Errorf("its format is %d, and this version reads format %d", w.Format, Format)
	}
	if w.Harness == "" {
		return errors.New("it names no harness")
	}
	seen := make(map[string]bool, len(w.Inputs))
	for _, in := range w.Inputs {
		if seen[in.Name] {
			return fmt.Errorf("input %q occurs twice", in.Name)
		}
		seen[in.Name] = true
		if err := in.validate(); err != nil {
			return fmt.Errorf("input %q: %w", in.Name, err)
		}
	}
	for i, c := range w.Choices {
		if c.Kind == "" || c.Value < 0 {
			return fmt.Errorf("choice %d needs a kind and a value of 0 or more", i+1)
		}
	}
	return nil
}
