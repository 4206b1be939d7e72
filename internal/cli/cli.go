// Package cli holds what the checkrelay and toolgate commands share: the
// version, and the way from an error to an exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// A Status ends the command with that exit status and no further message.
type Status int

// The statuses that Execute chooses by itself.
const (
	Done     Status = 0
	Failed   Status = 1
	BadUsage Status = 2
)

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usagef returns an error that ends the command with BadUsage.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Execute runs root and returns its exit status. Whatever cobra refuses before
// a command's RunE starts is BadUsage, and any other error is Failed. Each
// error but a Status is passed to report, with the command that it came from.
func Execute(ctx context.Context, root *cobra.Command, report func(*cobra.Command, error, Status)) int {
	root.Version = Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	// Cobra would add it later, too late for prepare.
	root.InitDefaultCompletionCmd()
	started := false
	prepare(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	status := Done
	if err == nil || errors.As(err, &status) {
		return int(status)
	}
	status = Failed
	if !started || errors.As(err, new(usageError)) {
		status = BadUsage
	}
	report(cmd, err, status)
	return int(status)
}

func prepare(cmd *cobra.Command, started *bool) {
	if !cmd.Runnable() {
		// Left alone, cobra answers a mistyped subcommand with help and status 0.
		cmd.Args, cmd.RunE = cobra.ArbitraryArgs, needSubcommand
		cmd.SuggestionsMinimumDistance = 2
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		prepare(sub, started)
	}
}

func needSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		cmd.PrintErr(cmd.UsageString())
		return BadUsage
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return Usagef("unknown command %q (did you mean %s?)", args[0], strings.Join(near, " or "))
	}
	return Usagef("unknown command %q", args[0])
}
