package tool

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool/core"
)

// A Risk is the kind of harm that a tool could do.
type Risk = core.Risk

// Unless the [Rules] say otherwise, a Read is allowed, a Write or an Execute
// asks a person, and Network is denied.
const (
	Read    = core.Read
	Write   = core.Write
	Execute = core.Execute
	Network = core.Network
)

// A Spec describes a tool. Name, Description and Risk are required.
type Spec struct {
	Name        string // of letters, digits, '_', ':' and '-'; at most 128
	Description string // for the model
	Risk        Risk
	Profile     Profile

	// Schema is derived from the input type if nil: a field is required unless it
	// is tagged omitempty or omitzero, its jsonschema tag describes it, and unknown
	// arguments are refused.
	Schema *jsonschema.Schema

	Timeout        time.Duration // for planning, and again for running; 30 s if zero
	MaxInputBytes  int           // of the arguments as JSON; 1 MiB if zero, and at most 16 MiB
	MaxOutputBytes int           // of a string output, or of any other as JSON; 1 MiB if zero
}

// A Context is all that the pipeline tells a tool of its surroundings.
type Context struct {
	Root string       // the workspace's real path
	Run  ledger.RunID // the run that makes the call
	Env  []string     // the variables that the rules let through, as "NAME=value"
}

// A Tool is a [Spec] and the function that does its work.
type Tool struct {
	spec    Spec
	planned bool
	derive  func() (*jsonschema.Schema, error)
	bind    func(args []byte) (planner, error)
}

// A planner is a tool's function, bound to the arguments of one call.
type planner func(context.Context, Context) (Plan[any], error)

// New returns a tool that runs a function. In is a struct, decoded from the
// call's arguments. An Out that encodes as a JSON object is the result as it is;
// a string becomes {"text": ...} and anything else {"value": ...}.
//
// The function should return when ctx ends. An error that is not a *fault.Error
// is reported as E_TOOL_FAILED, and so is a panic.
func New[In, Out any](spec Spec, run func(ctx context.Context, c Context, in In) (Out, error)) *Tool {
	t := NewPlanned(spec, func(_ context.Context, c Context, in In) (Plan[Out], error) {
		return Plan[Out]{Run: func(ctx context.Context, _ bool) (Out, error) { return run(ctx, c, in) }}, nil
	})
	t.planned = false
	return t
}

// A Plan is what a call is about to do.
type Plan[Out any] struct {
	// Files are the real addresses that the call touches. They are held to the
	// tool's Profile and, for a Write, to the write domain.
	Files []gate.Address
	// Command is the program and arguments that the call starts, if any. The
	// rules may trust or deny a prefix of it.
	Command []string
	// Diff is the change as a unified diff, for the person who is asked.
	Diff string
	// Warning is anything else that this person must know.
	Warning string
	// Version names the state that the plan rests on, such as a file's hash.
	// An approval holds only for the same arguments and the same plan.
	Version string
	// Run does the work. If approved is true a person agreed to this very plan, so
	// Run must fail with E_VERSION_CONFLICT when Version no longer holds.
	// Otherwise the rules allowed the call, and it may work from the newest state.
	Run func(ctx context.Context, approved bool) (Out, error)
}

// NewPlanned is [New] for a tool that works in two steps. The plan function is
// called before permission is decided, so it must change nothing, and its ctx
// ends when it returns. Its error refuses the call without troubling a person.
func NewPlanned[In, Out any](spec Spec, plan func(ctx context.Context, c Context, in In) (Plan[Out], error)) *Tool {
	bind := func(args []byte) (planner, error) {
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return nil, err
		}
		return func(ctx context.Context, c Context) (Plan[any], error) {
			p, err := plan(ctx, c, in)
			run := func(ctx context.Context, approved bool) (any, error) { return p.Run(ctx, approved) }
			return Plan[any]{p.Files, p.Command, p.Diff, p.Warning, p.Version, run}, err
		}, nil
	}
	derive := func() (*jsonschema.Schema, error) { return jsonschema.For[In](nil) }
	return &Tool{spec: spec, planned: true, derive: derive, bind: bind}
}

// Partial marks a tool's error as coming with output worth keeping, such as what
// a command printed before its time ran out. With any other error the output is dropped.
func Partial(err error) error { return partial{err} }

type partial struct{ error }

func (p partial) Unwrap() error { return p.error }
