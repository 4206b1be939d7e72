// Package verdict holds the vocabulary of the checker's results. It is part of the
// bundle's format, and depends on neither executor.
package verdict

// A Status is the verdict on one obligation.
type Status string

// The statuses.
const (
	Proved  Status = "proved"
	Covered Status = "covered"
	Refuted Status = "refuted"
	Vacuous Status = "vacuous"
	Unknown Status = "unknown"
)

// A Kind says what an obligation asks for.
type Kind string

// The kinds.
const (
	Assertion Kind = "assertion" // no input violates it, and some input reaches it
	Cover     Kind = "cover"     // some input meets it
)

// A Role says what a query asks.
type Role string

// The roles. An assertion is proved when its violation is unsat, its reach is sat,
// and the harness's coverage is proved.
const (
	Violation Role = "violation" // does some input violate the assertion?
	Reach     Role = "reach"     // does some input reach the assertion, or meet the cover?
)

// An Answer is what a solver said of a query.
type Answer string

// The answers.
const (
	Sat      Answer = "sat"
	Unsat    Answer = "unsat"
	NoAnswer Answer = "unknown"
)

// An Encoding is one of the two ways to write a query in SMT-LIB.
type Encoding string

// The encodings.
const (
	Integers   Encoding = "int"
	BitVectors Encoding = "bv"
)

// A Query identifies one question to the solver. With the harness's IR and its
// [Exploration], that is enough to derive the text again.
type Query struct {
	Obligation string   `json:"obligation"`
	Role       Role     `json:"role"`
	Note       string   `json:"note,omitempty"` // a note that the same run must hit
	Encoding   Encoding `json:"encoding"`
	Answer     Answer   `json:"answer"`
}

// An Exploration is how far the symbolic executor had to go to cover a harness.
type Exploration struct {
	// Unwind bounds the loops and recursions that nothing but the inputs ends.
	Unwind map[string]int `json:"unwind,omitempty"`

	// Capacities means that the harness can observe the capacity that append
	// chooses, so each such capacity was an input of its own.
	Capacities bool `json:"capacities,omitempty"`
}

// A Range describes the values of an input, for people.
type Range struct {
	Name   string `json:"name"`
	Values string `json:"values"` // such as "0..7", "any int32" or "0..16 bytes"
}
