// Package command is the exec tool.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/core"
	"github.com/checkrelay/checkrelay/impl/tool/internal/policy"
	"github.com/checkrelay/checkrelay/impl/tool/internal/sandbox"
)

// Name is the tool's name.
const Name = "exec"

const unconfined = "the sandbox is off: this command can read and change whatever you can, and reach the network"

// setupTime is allowed for earlier commands to finish and for the sandbox to be built.
const setupTime = 2 * time.Minute

type input struct {
	Command   string   `json:"command" jsonschema:"the program's name alone, such as go"`
	Args      []string `json:"args,omitempty" jsonschema:"its arguments, each passed as it is: no quoting, globs, pipes or variables"`
	Cwd       string   `json:"cwd,omitempty" jsonschema:"the folder to run in; the workspace's root by default"`
	TimeoutMS int      `json:"timeout_ms,omitempty" jsonschema:"how long it may run, in milliseconds"`
}

type output struct {
	Stdout      string   `json:"stdout"`
	Stderr      string   `json:"stderr"`
	ExitCode    *int     `json:"exit_code,omitempty"`
	Truncated   bool     `json:"truncated,omitempty"`
	StdoutBytes int64    `json:"stdout_bytes,omitempty"`
	StderrBytes int64    `json:"stderr_bytes,omitempty"`
	Created     []string `json:"created_reserved,omitempty"`
	Notes       []string `json:"notes,omitempty"`
}

type runner struct {
	workspace *gate.Workspace
	settings  policy.Exec
	sandbox   *sandbox.Sandbox
}

// New returns the exec tool. With a nil sandbox, commands run unconfined.
func New(workspace *gate.Workspace, settings policy.Exec, confinement *sandbox.Sandbox) *tool.Tool {
	r := runner{workspace, settings, confinement}
	where := "in a sandbox with no network, where only the workspace can be changed and .git is read-only"
	if confinement == nil {
		where = "with no sandbox"
	}
	const longestEscape = len(`\u0000`)
	return tool.NewPlanned(tool.Spec{
		Name: Name,
		Description: fmt.Sprintf("Run one program, with no shell and an empty standard input, %s. Allowed: %s. "+
			"It is stopped after %d ms, or after timeout_ms (at most %d). A non-zero exit_code is an answer, not an error.",
			where, cmp.Or(strings.Join(settings.Commands, ", "), "none"), settings.TimeoutMS, settings.MaxTimeoutMS),
		Risk:           tool.Execute,
		Profile:        tool.Profile{PromptFields: []string{"cwd", "timeout_ms"}, AuditFields: []string{"command", "args", "cwd"}},
		Timeout:        milliseconds(settings.MaxTimeoutMS) + setupTime,
		MaxOutputBytes: longestEscape*settings.MaxOutputBytes + 1<<20,
	}, r.plan)
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func (r runner) plan(_ context.Context, c tool.Context, in input) (plan tool.Plan[output], err error) {
	command := sandbox.Command{Words: append([]string{in.Command}, in.Args...), Env: c.Env,
		Timeout: milliseconds(cmp.Or(in.TimeoutMS, r.settings.TimeoutMS))}
	if err := r.check(in); err != nil {
		return plan, err
	}
	if command.Dir, err = r.folder(cmp.Or(in.Cwd, ".")); err != nil {
		return plan, err
	}
	plan = tool.Plan[output]{Command: command.Words, Version: command.Dir,
		Run: func(ctx context.Context, _ bool) (output, error) { return r.run(ctx, command) }}
	if r.sandbox == nil {
		plan.Warning = unconfined
		return plan, nil
	}
	return plan, r.sandbox.Check()
}

func (r runner) check(in input) error {
	switch {
	case !slices.Contains(r.settings.Commands, in.Command):
		refusal := fault.New(fault.GateDenied, Name, fmt.Sprintf("%.200q is not on the policy's list of commands", in.Command),
			"use one of those listed, or ask the workspace's owner to add it")
		if strings.ContainsAny(in.Command, " \t\n") {
			refusal.Recovery = "there is no shell: give the program alone as command, and each argument in args"
		}
		refusal.Nearby = r.settings.Commands
		return refusal
	case in.TimeoutMS < 0 || in.TimeoutMS > r.settings.MaxTimeoutMS:
		return fault.New(fault.InvalidArgs, Name, fmt.Sprintf("timeout_ms is %d", in.TimeoutMS),
			fmt.Sprintf("give from 1 to %d, which is the policy's limit", r.settings.MaxTimeoutMS))
	case slices.ContainsFunc(in.Args, func(arg string) bool { return strings.Contains(arg, "\x00") }):
		return fault.New(fault.InvalidArgs, Name, "an argument holds a NUL character", "leave it out")
	}
	return nil
}

func (r runner) folder(cwd string) (string, error) {
	at, err := r.workspace.Locate(cwd)
	if err != nil {
		return "", err
	}
	path := r.workspace.Path(at.Address())
	if info, err := os.Lstat(path); !at.Present() || err != nil || !info.IsDir() {
		return "", fault.New(fault.PathNotFound, Name, fmt.Sprintf("the cwd %q is not a folder", cwd), "name a folder in the workspace")
	}
	return path, nil
}

func (r runner) run(ctx context.Context, command sandbox.Command) (output, error) {
	// Keep a little more than is shown, to see a character that lies across the cut.
	limit := r.settings.MaxOutputBytes
	stdout, stderr := sandbox.NewCapture(limit+utf8.UTFMax), sandbox.NewCapture(limit+utf8.UTFMax)
	command.Stdout, command.Stderr = stdout, stderr
	run, notes := sandbox.RunUnconfined, []string{"this ran with no sandbox"}
	if r.sandbox != nil {
		run, notes = r.sandbox.Run, nil
	}
	result, err := run(ctx, command)
	if err != nil {
		return output{}, err
	}
	out := share(stdout, stderr, limit)
	out.Created, out.Notes = result.Created, append(notes, result.Notes...)
	if len(out.Created) > 0 {
		out.Notes = append(out.Notes, "the command left the reserved or unlistable places in created_reserved; "+
			"tell the workspace's owner, as git and toolgate obey what they find in such places")
	}
	switch {
	case errors.Is(result.Stopped, context.DeadlineExceeded):
		return out, tool.Partial(fault.New(fault.Timeout, Name, fmt.Sprintf("%s was stopped after %v", command.Words[0], command.Timeout),
			fmt.Sprintf("give a timeout_ms of up to %d, or do less at once; build caches are kept, so a second try gets further", r.settings.MaxTimeoutMS)))
	case result.Stopped != nil:
		return out, tool.Partial(result.Stopped)
	}
	out.ExitCode = &result.ExitCode
	return out, nil
}

// share cuts the two streams to limit bytes in all. Each is sure of half, so a
// flood on one cannot push out the error on the other.
func share(stdout, stderr *sandbox.Capture, limit int) output {
	var out output
	out.Stdout = core.Cut(stdout.String(), limit-int(min(stderr.Total(), int64(limit/2))))
	out.Stderr = core.Cut(stderr.String(), limit-len(out.Stdout))
	if int64(len(out.Stdout)+len(out.Stderr)) < stdout.Total()+stderr.Total() {
		out.Truncated, out.StdoutBytes, out.StderrBytes = true, stdout.Total(), stderr.Total()
	}
	return out
}
