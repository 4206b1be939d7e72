package ir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Encode returns the saved form of p. Equal programs give equal bytes.
func Encode(p *Program) []byte {
	data, err := json.Marshal(p)
	if err != nil {
		panic(err) // a Program holds nothing that JSON cannot
	}
	return append(data, '\n')
}

// Decode reads and validates a saved program.
func Decode(data []byte) (*Program, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var p Program
	err := decoder.Decode(&p)
	if p.Version != Version && p.Version != 0 {
		return nil, fmt.Errorf("the IR has version %d, and this checker reads version %d", p.Version, Version)
	}
	if err == nil && len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		err = errors.New("text follows the program")
	}
	if err == nil {
		err = p.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("malformed IR: %w", err)
	}
	return &p, nil
}
