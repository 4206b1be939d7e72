// Package witness defines the file that holds the inputs of one run of a harness.
package witness

import (
	"regexp"
	"strconv"
)

// Format is the version of the file's layout.
const Format = 1

// Bounds on the length of a history in a witness. Neither applies to proofs.
const (
	SearchHistory = 4096  // what the search for a witness allows
	ReplayHistory = 16384 // what replay accepts
)

// A Witness is the inputs that lead a harness to violate an obligation or to meet a cover.
type Witness struct {
	Format     int    `json:"format"`
	Package    string `json:"package"`
	Harness    string `json:"harness"`
	Obligation string `json:"obligation"`

	// Inputs are in the order in which the run draws them.
	Inputs []Input `json:"inputs"`

	// Choices are the hidden inputs that the run depends on, in the order in which it
	// meets them. Once those of a kind run out, any that Go allows will do.
	Choices []Choice `json:"choices,omitempty"`
}

// An Input is one draw. Exactly one of Bool, Int and Hex is set.
type Input struct {
	Name string  `json:"name"` // see [Numbered]
	Bool *bool   `json:"bool,omitempty"`
	Int  string  `json:"int,omitempty"` // in decimal
	Hex  *string `json:"hex,omitempty"` // bytes, a string or a history

	// Zeros is a count of zero bytes that follow those in Hex.
	Zeros int `json:"zeros,omitempty"`
}

// A Choice is a decision that Go leaves to the implementation.
type Choice struct {
	Kind  string `json:"kind"` // [Capacity], or the text of a choose instruction
	Where string `json:"where"`
	Value int64  `json:"value"`
}

// Capacity is the kind of the choice that each make_roomy makes, and each append
// whose result does not fit. Its value is the new slice's capacity.
const Capacity = "capacity"

// Numbered returns the name of a run's nth draw under one name, counted from 1:
// "n", then "n#2", "n#3" and so on. A name that itself ends like that is always
// numbered, so no two draws share a name.
func Numbered(name string, nth int) string {
	if nth == 1 && !numbered.MatchString(name) {
		return name
	}
	return name + "#" + strconv.Itoa(nth)
}

var numbered = regexp.MustCompile(`#\d+$`)
