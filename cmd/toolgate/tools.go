package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/mcpserver"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/checkrelay/checkrelay/internal/cli"
)

// runFlags are the flags of the commands that run tools.
type runFlags struct {
	options toolbox.Options
	allow   []string
}

func (f *runFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.allow, "allow", nil, "run these `RISKS` without asking: write, execute, network")
	flags.StringArrayVar(&f.options.Commands, "allow-command", nil, "add `NAME` to the programs that exec may run")
	flags.StringVar(&f.options.Area, "area", "", "read the area `NAME` even if it is confidential")
	flags.BoolVar(&f.options.NoSandbox, "no-sandbox", false, "run commands unconfined, so that the gate does not bind them")
}

// withPipeline starts a run for work, whose ctx ends on a signal.
func (a *app) withPipeline(cmd *cobra.Command, f *runFlags, work func(context.Context, *tool.Pipeline) error) error {
	for _, name := range f.allow {
		if !tool.Risk(name).Known() {
			return cli.Usagef("--allow takes write, execute or network, not %q", name)
		}
		f.options.Trust = append(f.options.Trust, tool.Risk(name))
	}
	warnIfEnclosed(cmd)
	if f.options.NoSandbox {
		cmd.PrintErrln("toolgate: --no-sandbox: commands can read and change whatever you can, hidden files, the policy and the ledger included, and reach the network")
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return a.withBox(f.options, func(box *toolbox.Box) error {
		pipeline, err := box.Start()
		if err != nil {
			return err
		}
		return work(ctx, pipeline)
	})
}

func (a *app) withBox(options toolbox.Options, work func(*toolbox.Box) error) error {
	box, err := toolbox.Open(a.root, options)
	if err != nil {
		return err
	}
	err = work(box)
	if closeErr := box.Close(); err == nil {
		return closeErr
	}
	return err
}

func serveCommand(a *app) *cobra.Command {
	var flags runFlags
	options := mcpserver.Options{Name: "toolgate", Version: cli.Version()}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the tools over MCP on standard input and output",
		Long: `Serve the tools over MCP on standard input and output. Add it to a host's list of servers as:

  {"mcpServers": {"toolgate": {"command": "toolgate", "args": ["serve", "--root", "/path/to/project"]}}}`,
		Example: `  toolgate serve --root ~/project
  toolgate serve --root ~/project --allow write --allow-command make`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPipeline(cmd, &flags, func(ctx context.Context, pipeline *tool.Pipeline) error {
				return mcpserver.Serve(ctx, pipeline, cmd.InOrStdin(), cmd.OutOrStdout(), options)
			})
		},
	}
	flags.add(cmd)
	cmd.Flags().DurationVar(&options.PromptTimeout, "prompt-timeout", 45*time.Second,
		"wait this long for the host to answer a prompt; 0 never asks the host")
	return cmd
}

// maxStdinBytes is more than any tool takes, so that the pipeline refuses and records the excess.
const maxStdinBytes = 32 << 20

func callCommand(a *app) *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Make one call, and print its result or error as JSON",
		Long:  "Make one call, and print its result or error as JSON.\nWith - for JSON, the arguments are read from standard input.",
		Example: `  toolgate call read '{"path": "README.md", "limit": 20}'
  toolgate call search '{"pattern": "TODO", "glob": "*.go"}'
  toolgate call edit '{"path": "README.md", "old": "colour", "new": "color"}'
  toolgate call exec '{"command": "go", "args": ["test", "./..."]}'
  toolgate call proposal '{"action": "offer", "path": "README.md", "old": "colour", "new": "color"}'`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			a.json = true
			request := tool.Request{Tool: args[0]}
			if len(args) > 1 {
				request.Args = []byte(args[1])
			}
			if string(request.Args) == "-" {
				if request.Args, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxStdinBytes)); err != nil {
					return err
				}
			}
			var result json.RawMessage
			err = a.withPipeline(cmd, &flags, func(ctx context.Context, pipeline *tool.Pipeline) (err error) {
				result, err = pipeline.Call(ctx, request)
				return err
			})
			if failure, ok := errors.AsType[*tool.Failure](err); ok {
				if err := printJSON(cmd.OutOrStdout(), map[string]*tool.Failure{"error": failure}); err != nil {
					return err
				}
				return cli.Failed
			}
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), map[string]json.RawMessage{"result": result})
		},
	}
	flags.add(cmd)
	a.jsonFlag(cmd)
	return cmd
}
