package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool/core"
)

// A Config holds the parts of a [Pipeline]. The first four are required.
type Config struct {
	Registry  *Registry
	Workspace *gate.Workspace
	Ledger    *ledger.Ledger
	Approvals *Approvals
	Rules     Rules
	Who       string // the caller's name in the ledger; "agent" if empty
	// Labels are recorded with each call of the tool that they are listed under.
	Labels map[string]map[string]string
}

// A Pipeline is one run: a series of calls under one id. It is safe for concurrent use.
type Pipeline struct {
	config Config
	tools  []*registered
	run    ledger.RunID
	env    []string
	hold   io.Closer
	calls  atomic.Uint64
}

// NewPipeline freezes the registry and starts a run.
func NewPipeline(config Config) (*Pipeline, error) {
	if config.Registry == nil || config.Workspace == nil || config.Ledger == nil || config.Approvals == nil {
		return nil, fault.New(fault.ConfigInvalid, "start a pipeline", "a required part of its Config is nil",
			"set Registry, Workspace, Ledger and Approvals")
	}
	if err := config.Rules.Write.check(); err != nil {
		return nil, fault.New(fault.ConfigInvalid, "read the write domain", err.Error(), "correct the rules")
	}
	config.Who = cmp.Or(config.Who, "agent")
	p := &Pipeline{config: config, tools: config.Registry.freeze(), run: ledger.NewRunID(), env: config.Rules.environment()}
	var err error
	if p.hold, err = config.Ledger.HoldRun(p.run); err != nil {
		return nil, err
	}
	return p, nil
}

// Close ends the run, and leaves the workspace and the ledger open. Wait for all
// calls to return first.
func (p *Pipeline) Close() error { return p.hold.Close() }

// Run returns the id under which the calls are recorded.
func (p *Pipeline) Run() ledger.RunID { return p.run }

// Tools returns the tools that can be called, by name, with their defaults filled in.
func (p *Pipeline) Tools() []Spec {
	specs := make([]Spec, len(p.tools))
	for i, t := range p.tools {
		specs[i] = t.clone()
	}
	return specs
}

// A Request is one call of a tool.
type Request struct {
	Tool string
	Args []byte // a JSON object; empty or null means no arguments

	// Ask, if not nil, puts a call that needs approval before a person. It must
	// never answer with what a model said, and should return when ctx ends, as it
	// does once the approval has expired or been decided another way.
	Ask func(ctx context.Context, approval Approval) Reply
}

// A Reply is what came of asking a person.
type Reply uint8

// The replies. Some hosts decline without showing the question, so even a
// Declined approval stays open to [Approvals.Allow].
const (
	Unanswered Reply = iota // the call fails with E_APPROVAL_PENDING
	Declined                // the call fails with E_APPROVAL_DENIED
	Accepted                // the call runs
)

// A Failure is the error of a call, in the form that goes back to the model.
type Failure struct {
	Fault    *fault.Error
	Approval string          // the id of the approval that a person can still give, if any
	Output   json.RawMessage // what the tool had produced; see [Partial]
}

// Error returns the fault's message.
func (f *Failure) Error() string { return f.Fault.Error() }

// Unwrap returns the fault.
func (f *Failure) Unwrap() error { return f.Fault }

// MarshalJSON writes the fault's members, and "approval" and "output" if they are set.
func (f *Failure) MarshalJSON() ([]byte, error) {
	type members fault.Error
	return encode(struct {
		*members
		Approval string          `json:"approval,omitempty"`
		Output   json.RawMessage `json:"output,omitempty"`
	}{(*members)(f.Fault), f.Approval, f.Output})
}

// Call takes a request through the pipeline, and returns the result as a JSON
// object. Any error is a *[Failure]. Whatever the request, the ledger gets a
// tool_called and a tool_result record, unless the ledger itself fails.
func (p *Pipeline) Call(ctx context.Context, request Request) (json.RawMessage, error) {
	c := &call{Pipeline: p, ctx: ctx, request: request, start: time.Now(),
		id: "call-" + strconv.FormatUint(p.calls.Add(1), 10)}
	switch core.Handle(c) {
	case core.Succeeded:
		return c.output.json, nil
	case core.IntentLost:
		return nil, c.unrecorded("it did not run")
	case core.ResultLost:
		return nil, c.unrecorded("it may have run, so look at what it would have changed")
	default:
		return nil, &Failure{Fault: c.fault, Approval: c.openApproval, Output: c.output.json}
	}
}
