// Package bundle defines the folder of evidence that a run leaves behind, and
// reads and writes it. It depends on neither executor and on no solver.
package bundle

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/checkrelay/checkrelay/internal/verdict"
)

// Format is the version of the bundle's layout.
const Format = 1

// The files whose names are fixed. The report gives the names of all others.
const (
	ReportFile = "report.json"
	SumsFile   = "SHA256SUMS"
	IndexFile  = "index.html"
)

// Notice is in every report.
const Notice = "This is reproducible evidence, not a signed certificate. " +
	"Results hold for the stated target and input ranges, with package variables at their initialised values."

// A Report is the result of one run. A field that names a file of the bundle is a
// slash-separated path from its top; a "where" is a key of Sources, a colon and a line.
type Report struct {
	Format int    `json:"format"`
	Status Status `json:"status"`
	Notice string `json:"notice"`

	Setup
	Shard   Shard   `json:"shard,omitzero"`
	Seconds float64 `json:"seconds"`

	Harnesses   []Harness    `json:"harnesses"`
	Obligations []Obligation `json:"obligations"`
	Mutants     []Mutant     `json:"mutants"`
	Skipped     Skipped      `json:"skipped,omitzero"`

	// Claims holds the truth of each claim, and the flags that stay false.
	Claims       map[string]bool `json:"claims"`
	ClaimDetails []Claim         `json:"claim_details,omitempty"`

	// Sources is keyed by the names that the IR gives to files.
	Sources map[string]Source `json:"sources,omitempty"`
}

// A Setup is what was asked for, and of which tools.
type Setup struct {
	Tools     Tools     `json:"tools"`
	Target    Target    `json:"target"`
	Limits    Limits    `json:"limits"`
	Selection Selection `json:"selection"`
}

// Tools are the versions of what made the evidence.
type Tools struct {
	Checker       string `json:"checker"`
	Go            string `json:"go"`
	IR            int    `json:"ir"`
	Solver        string `json:"solver"`
	SolverVersion string `json:"solver_version"`
}

// A Target is the build that the results are about.
type Target struct {
	Module string   `json:"module"`
	OS     string   `json:"os"`
	Arch   string   `json:"arch"`
	Tags   []string `json:"tags"`
}

// Limits bound the effort of a run. None of them weakens a proof.
type Limits struct {
	QuerySeconds   float64 `json:"query_seconds"`
	HarnessSeconds float64 `json:"harness_seconds"`
	SearchHistory  int     `json:"search_history_bytes"`
	ReplayHistory  int     `json:"replay_history_bytes"`
}

// A Selection says which part of the module a run was about.
type Selection struct {
	Folders  []string  `json:"folders"` // of the packages, from the module's root
	Run      string    `json:"run,omitempty"`
	Mutation *Mutation `json:"mutation,omitempty"` // set if the mutants were generated
}

// A Mutation says which mutants were generated, and how many must be killed.
type Mutation struct {
	Files    []string `json:"files"`
	MinScore float64  `json:"min_score"` // in percent
}

// A Shard is one of Count parts of a run. The zero Shard is a whole run.
type Shard struct {
	Index int    `json:"index"` // from 1
	Count int    `json:"count"`
	Plan  string `json:"plan"` // a digest of the whole run's inputs, equal in all its shards
}

// Has reports whether the nth piece of work, counted from 0, falls to s.
func (s Shard) Has(nth int) bool { return s.Count == 0 || nth%s.Count == s.Index-1 }

// Skipped lists what exists in the source, but was left out by the selection or the shard.
type Skipped struct {
	Harnesses []HarnessID `json:"harnesses,omitempty"`
	Mutants   []string    `json:"mutants,omitempty"`
}

// A Source is a file of Go source that some IR was lowered from.
type Source struct {
	Path string `json:"path,omitempty"` // from the module's root; empty outside the module
	File string `json:"file"`
}

// A HarnessID names a harness.
type HarnessID struct {
	Package string `json:"package"` // an import path
	Harness string `json:"harness"`
}

func (id HarnessID) String() string { return id.Package + "." + id.Harness }

// A Harness holds what the obligations of one harness share.
type Harness struct {
	HarnessID
	Folder      string              `json:"folder"` // from the module's root
	IR          string              `json:"ir"`
	Inputs      []verdict.Range     `json:"inputs,omitempty"`
	Exploration verdict.Exploration `json:"exploration"`
	Lines       string              `json:"lines"` // a file that holds [Lines]
	Seconds     float64             `json:"seconds"`
	Cached      bool                `json:"cached,omitempty"`
}

// Lines maps keys of [Report.Sources] to the lines that symbolic execution reached, in order.
type Lines map[string][]int

// An Obligation is the verdict on one assertion or cover.
type Obligation struct {
	HarnessID
	Name   string         `json:"name"`
	Kind   verdict.Kind   `json:"kind"`
	Status verdict.Status `json:"status"`
	Reason string         `json:"reason"`
	Where  string         `json:"where,omitempty"`
	Evidence
}

// Passed reports whether all is well with o.
func (o *Obligation) Passed() bool {
	return o.Status == verdict.Proved || o.Status == verdict.Covered
}

// Evidence is what a verdict rests on.
type Evidence struct {
	Queries []Query `json:"queries,omitempty"`
	Witness string  `json:"witness"`
	Trace   string  `json:"trace,omitempty"` // what replaying the witness showed: a replay.Outcome
}

// A Query is a question to the solver, and the file that holds its text.
type Query struct {
	verdict.Query
	File string `json:"file"`
}

// A MutantStatus is the verdict on a mutant.
type MutantStatus string

// The statuses of a mutant.
const (
	Killed    MutantStatus = "killed"
	Survived  MutantStatus = "survived"
	Undecided MutantStatus = "unknown"
	Invalid   MutantStatus = "invalid"
)

// A Mutant is a change to the source, and the verdict on it. A generated one
// has a harness and an obligation only once it is killed.
type Mutant struct {
	Name   string       `json:"name"`
	Status MutantStatus `json:"status"`
	Reason string       `json:"reason"`
	HarnessID
	Obligation string `json:"obligation"`
	Note       string `json:"note,omitempty"`
	Mistake    string `json:"mistake"`

	Changes     string              `json:"changes,omitempty"` // a key of [Report.Sources]
	Source      string              `json:"source,omitempty"`  // that file, mutated
	Diff        string              `json:"diff,omitempty"`
	IR          string              `json:"ir,omitempty"`
	Exploration verdict.Exploration `json:"exploration,omitzero"`
	Evidence
	Control string `json:"control,omitempty"` // the trace of the witness on the original

	Seconds float64 `json:"seconds"`
	Cached  bool    `json:"cached,omitempty"`
}

// Harness returns the named harness, or nil.
func (r *Report) Harness(id HarnessID) *Harness {
	return find(r.Harnesses, func(h Harness) bool { return h.HarnessID == id })
}

// Obligation returns the named obligation, or nil.
func (r *Report) Obligation(id HarnessID, name string) *Obligation {
	return find(r.Obligations, func(o Obligation) bool { return o.HarnessID == id && o.Name == name })
}

// Mutant returns the named mutant, or nil.
func (r *Report) Mutant(name string) *Mutant {
	return find(r.Mutants, func(m Mutant) bool { return m.Name == name })
}

// Rows returns the obligations of one harness.
func (r *Report) Rows(id HarnessID) []Obligation {
	var rows []Obligation
	for _, o := range r.Obligations {
		if o.HarnessID == id {
			rows = append(rows, o)
		}
	}
	return rows
}

func find[T any](list []T, match func(T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return &list[i]
	}
	return nil
}

// SecondsSince returns a time as the report gives it.
func SecondsSince(start time.Time) float64 {
	return float64(time.Since(start).Milliseconds()) / 1000
}

// JSON returns v as the bundle's files hold it. Like all the types of the
// format, v must be plain data.
func JSON[T any](v T) []byte {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		panic(fmt.Sprintf("bundle: encoding a %T: %v", v, err))
	}
	return append(data, '\n')
}
