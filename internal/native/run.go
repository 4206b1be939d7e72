// Package native runs a compiled harness, on a witness or on generated inputs.
// It is the engine behind package prove, whose P is a [Run].
package native

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bytediff"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// A Harness is a prove harness: func(r *Run) { ProveXxx((*prove.P)(r)) }.
type Harness func(*Run)

// An End says how a run stopped.
type End string

// The ends.
const (
	Finished  End = "finished"
	Trapped   End = "trapped"   // no_trap is violated
	Discarded End = "discarded" // an assumption failed
	Diverged  End = "diverged"  // the witness lacks an input, or has it out of range
)

// An Outcome is what one run did. Each name occurs once in each list.
type Outcome struct {
	End      End
	Reason   string // why the run did not finish
	Violated []Violation
	Covered  []string
	Noted    []string

	draws []draw
}

// A Violation is the first failure of one obligation in a run.
type Violation struct {
	Name   string
	Where  string // file:line
	Detail string
}

// Violates reports whether the run violated the named obligation.
func (o *Outcome) Violates(name string) bool {
	return slices.ContainsFunc(o.Violated, func(v Violation) bool { return v.Name == name })
}

// Inputs returns what the run drew, as a witness holds it.
func (o *Outcome) Inputs() []witness.Input {
	inputs := make([]witness.Input, len(o.draws))
	names := numbering{}
	for i, d := range o.draws {
		inputs[i] = d.input(names.next(d.name))
	}
	return inputs
}

// A Run is one execution of a harness.
type Run struct {
	source  source
	tokens  []string
	outcome Outcome
}

// execute gives the harness a goroutine of its own, so that a run can be cut short
// with runtime.Goexit, which no recover in the harness can stop.
func execute(h Harness, s source) *Outcome {
	r := &Run{source: s}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				r.trap(fmt.Sprint("panic: ", cause))
			}
			r.trap("the harness called runtime.Goexit")
		}()
		h(r)
		r.outcome.End = Finished
	}()
	<-done
	return &r.outcome
}

// ended is true while the deferred calls of a run that was cut short unwind.
// Nothing that they do counts.
func (r *Run) ended() bool { return r.outcome.End != "" }

func (r *Run) stop(end End, reason string) {
	if !r.ended() {
		r.outcome.End, r.outcome.Reason = end, reason
	}
	runtime.Goexit()
}

func (r *Run) trap(cause string) {
	if !r.ended() {
		r.violate(ir.NoTrap, cause)
		r.outcome.End, r.outcome.Reason = Trapped, cause
	}
}

func (r *Run) violate(name, detail string) {
	if !r.ended() && !r.outcome.Violates(name) {
		r.outcome.Violated = append(r.outcome.Violated, Violation{name, caller(), detail})
	}
}

// Assume discards the run unless ok.
func (r *Run) Assume(ok bool) {
	if !ok {
		r.stop(Discarded, "the assumption at "+caller())
	}
}

// Assert violates the obligation unless ok.
func (r *Run) Assert(name string, ok bool) {
	if !ok {
		r.violate(name, "")
	}
}

// AssertEqual violates the obligation unless got equals want.
func (r *Run) AssertEqual(name string, got, want []byte) {
	if !bytes.Equal(got, want) {
		r.violate(name, bytediff.Describe(got, want))
	}
}

// Cover records that the run met the cover, if ok.
func (r *Run) Cover(name string, ok bool) { r.mark(&r.outcome.Covered, name, ok) }

// Note records the note, if ok.
func (r *Run) Note(name string, ok bool) { r.mark(&r.outcome.Noted, name, ok) }

func (r *Run) mark(names *[]string, name string, ok bool) {
	if ok && !r.ended() && !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

// Suggest adds to the tokens from which later strings are generated.
func (r *Run) Suggest(tokens []string) { r.tokens = append(r.tokens, tokens...) }

// driverPrefixes start the names of the functions that stand between a harness and caller.
var driverPrefixes = func() []string {
	self := reflect.TypeFor[Run]().PkgPath()
	return []string{"runtime.", "internal/runtime/", self + ".", strings.TrimSuffix(self, "internal/native") + "prove."}
}()

// caller returns the innermost line of the harness, or of the code that it tests.
func caller() string {
	var pcs [16]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		inDriver := func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }
		if !slices.ContainsFunc(driverPrefixes, inDriver) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return "?"
}
