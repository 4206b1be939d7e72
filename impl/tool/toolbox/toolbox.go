// Package toolbox assembles a workspace as the toolgate command does: its policy,
// gate, ledger and approvals, and a pipeline with the standard tools.
//
// # Evidence
//
// Packages gate, ledger, proposal and tool each say what is proved of them. What
// this package adds is only tested: the policy file, the tools read, search, edit,
// proposal and exec, and the sandbox of exec.
package toolbox

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/internal/policy"
)

// Options add to what the workspace's policy file says.
type Options struct {
	Area      string      // the reader's own area, which is open whatever its rules say
	Trust     []tool.Risk // risks that run without asking, unless the policy denies them
	Commands  []string    // more programs that exec may run
	NoSandbox bool        // exec runs commands unconfined, and so around the gate
}

// A Box is an open workspace. It is safe for concurrent use, and any number of
// processes may have the same one open.
type Box struct {
	Workspace   *gate.Workspace
	Ledger      *ledger.Ledger
	Approvals   *tool.Approvals
	Proposals   *proposal.Store
	WriteDomain tool.Domain

	options Options
	policy  policy.Policy

	mu   sync.Mutex
	runs []*tool.Pipeline
}

// Open opens the workspace at root, and creates its .toolgate folder if need be.
func Open(root string, options Options) (*Box, error) {
	workspace, p, err := load(root, options)
	if err != nil {
		return nil, err
	}
	b := &Box{Workspace: workspace, WriteDomain: p.Write, options: options, policy: p}
	if err = prepareState(workspace.Root()); err == nil {
		b.Ledger, err = ledger.Open(b.state(ledgerFolder))
	}
	if err != nil {
		workspace.Close()
		return nil, err
	}
	b.Proposals = proposal.NewStore(workspace, b.Ledger, b.WriteDomain.CheckWrite)
	b.Approvals = tool.NewApprovals(b.Ledger, b.state(approvalsFolder), time.Duration(p.Approvals.ExpireMinutes)*time.Minute)
	return b, nil
}

// OpenWorkspace opens only the gate of the workspace at root, under its policy
// and for a reader in the given area. It creates nothing.
func OpenWorkspace(root, area string) (*gate.Workspace, error) {
	workspace, _, err := load(root, Options{Area: area})
	return workspace, err
}

func load(root string, options Options) (*gate.Workspace, policy.Policy, error) {
	if err := options.check(); err != nil {
		return nil, policy.Policy{}, fault.New(fault.InvalidArgs, "open workspace", err.Error(), "correct the option")
	}
	p, policyErr := policy.Load(root)
	// Where the root itself is wrong, the gate says so better than the policy does.
	workspace, err := gate.OpenWorkspace(root, gate.Options{Area: options.Area, Hide: slices.Concat(gate.DefaultHide(), p.Hide)})
	if err != nil {
		return nil, p, err
	}
	if policyErr != nil {
		workspace.Close()
		return nil, p, policyErr
	}
	p.Trust.Risks = append(p.Trust.Risks, options.Trust...)
	p.Exec.Commands = append(p.Exec.Commands, options.Commands...)
	return workspace, p, nil
}

func (o Options) check() error {
	var problems []error
	for _, risk := range o.Trust {
		problems = append(problems, policy.CheckRisk(risk))
	}
	for _, name := range o.Commands {
		problems = append(problems, policy.CheckCommand(name))
	}
	return errors.Join(problems...)
}

func (b *Box) state(names ...string) string {
	return filepath.Join(append([]string{b.Workspace.Root(), stateFolder}, names...)...)
}

// Start closes the calls that dead runs left dangling, and starts a run with the
// standard tools and any others. [Box.Close] ends it.
func (b *Box) Start(others ...*tool.Tool) (*tool.Pipeline, error) {
	registry := new(tool.Registry)
	for _, t := range append(b.standardTools(), others...) {
		if err := registry.Register(t); err != nil {
			return nil, err
		}
	}
	if _, err := b.Ledger.Recover(); err != nil {
		return nil, err
	}
	pipeline, err := tool.NewPipeline(tool.Config{
		Registry: registry, Workspace: b.Workspace, Ledger: b.Ledger, Approvals: b.Approvals, Labels: b.labels(),
		Rules: tool.Rules{Trust: tool.Match(b.policy.Trust), Deny: tool.Match(b.policy.Deny), Write: b.WriteDomain, Env: b.policy.Env},
	})
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.runs = append(b.runs, pipeline)
	return pipeline, nil
}

// Close ends the box's runs, syncs the ledger and releases everything. Wait for
// all calls to return first.
func (b *Box) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var failures []error
	for _, run := range b.runs {
		failures = append(failures, run.Close())
	}
	b.runs = nil
	return errors.Join(append(failures, b.Ledger.Close(), b.Workspace.Close())...)
}
