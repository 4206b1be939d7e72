package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/tool/core"
)

// A call is the [core.Stages] of one request. Each stage leaves here what the
// later ones need.
type call struct {
	*Pipeline
	ctx     context.Context
	request Request
	id      string
	start   time.Time

	tool         *registered
	args         arguments
	planner      planner
	plan         Plan[any]
	approval     string // the approval that the call met
	openApproval string // the same, if a person can still give it
	decision     core.Decision
	output       output
	fault        *fault.Error
}

// ok reports whether err is nil, and otherwise makes it the call's answer.
func (c *call) ok(err error) bool {
	if err != nil {
		c.fault = asFault(c.name(), err)
	}
	return err == nil
}

// name is the name asked for, which for an unknown tool may be of any length.
func (c *call) name() string { return core.Cut(c.request.Tool, maxNameBytes) }

func (c *call) LookUp() bool {
	if at, found := slices.BinarySearchFunc(c.tools, c.request.Tool, byName); found {
		c.tool = c.tools[at]
		return true
	}
	unknown := fault.New(fault.ToolUnknown, "call a tool", fmt.Sprintf("there is no tool %q", c.name()), "call one of the tools listed")
	for _, t := range c.tools {
		unknown.Nearby = append(unknown.Nearby, t.Name)
	}
	c.args, _ = parseArguments(c.request.Args, defaultBytes) // only for the record
	return c.ok(unknown)
}

func (c *call) Validate() bool {
	var err error
	if c.args, err = parseArguments(c.request.Args, c.tool.MaxInputBytes); err == nil {
		c.planner, err = c.tool.accept(c.args)
	}
	if err != nil {
		return c.ok(fault.New(fault.InvalidArgs, c.tool.Name, core.Cut(err.Error(), 512), c.tool.usage()))
	}
	return true
}

func (c *call) Weigh() (core.Facts, bool) {
	rules, spec := c.config.Rules, &c.tool.Spec
	facts := rules.facts(spec, nil)
	// What is denied outright does not even get to plan.
	if core.Permit(facts) != core.Deny {
		if !c.ok(c.makePlan()) {
			return facts, false
		}
		facts = rules.facts(spec, c.plan.Command)
	}
	return facts, true
}

func (c *call) makePlan() error {
	files, err := c.locatePaths()
	if err != nil {
		return err
	}
	if err := c.tool.checkFiles(files, c.config.Rules.Write); err != nil {
		return err
	}
	planner := c.planner
	surroundings := Context{Root: c.config.Workspace.Root(), Run: c.run, Env: slices.Clone(c.env)}
	if !c.tool.planned {
		c.plan, _ = planner(c.ctx, surroundings) // no code of the tool's runs yet
	} else if c.plan, err = bounded(c.ctx, &c.tool.Spec, func(ctx context.Context) (Plan[any], error) {
		return planner(ctx, surroundings)
	}); err != nil {
		return err
	}
	c.plan.Files = distinct(append(files, c.plan.Files...))
	return c.tool.checkFiles(c.plan.Files, c.config.Rules.Write)
}

func (c *call) locatePaths() (files []gate.Address, err error) {
	for _, field := range c.tool.Profile.PathFields {
		paths, isList := c.args.values[field].([]any)
		if value := c.args.values[field]; !isList && value != nil {
			paths = []any{value}
		}
		for _, each := range paths {
			path, _ := each.(string) // the gate refuses the empty string
			landing, err := c.config.Workspace.Locate(path)
			if err != nil {
				return nil, err
			}
			files = append(files, landing.Address())
		}
	}
	return distinct(files), nil
}

func distinct(files []gate.Address) []gate.Address {
	slices.SortFunc(files, func(a, b gate.Address) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(files)
}

// denial explains why [core.Permit] said no.
func (c *call) denial() *fault.Error {
	why := fmt.Sprintf("the risk %q is denied unless the policy trusts it", c.tool.Risk)
	if entry := c.config.Rules.Deny.find(&c.tool.Spec, c.plan.Command); entry != "" {
		why = "the policy denies " + entry
	}
	return fault.New(fault.GateDenied, c.tool.Name, why, "do without it, or ask the workspace's owner to change the policy")
}

func (c *call) Run() bool {
	run, approved, limit := c.plan.Run, c.decision == core.AllowApproved, c.tool.MaxOutputBytes
	var err error
	c.output, err = bounded(c.ctx, &c.tool.Spec, func(ctx context.Context) (output, error) {
		value, failure := run(ctx, approved)
		if failure != nil && !errors.As(failure, new(partial)) {
			return output{}, failure
		}
		// Encoding may run the tool's own MarshalJSON, so it is bounded too.
		out, err := truncate(value, limit)
		if err != nil {
			return output{}, err
		}
		return out, failure
	})
	return c.ok(err)
}
