// Checkrelay proves obligations about Go code, or finds inputs that violate them.
//
// It exits with 0 when all is well; 1 when something is refuted, vacuous or
// invalid, or a mutant survived; 3 when none of those holds but something is
// unknown; and 2 on bad usage or a bad environment. Run "checkrelay help" for
// the commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/visible"
)

const (
	incomplete  cli.Status = 3
	interrupted cli.Status = 130
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal stops the solvers, and a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	root := &cobra.Command{
		Use:   "checkrelay",
		Short: "Prove obligations about Go code, or find inputs that violate them",
		Long: `Checkrelay proves obligations about Go code, or finds inputs that violate them.

An obligation is written in a harness: a top-level func ProveXxx(p *prove.P),
in an ordinary or a _test.go file of any module.

Exit status:
  0  all is well
  1  something is refuted, vacuous or invalid, or a mutant survived
  3  none of those, but something is unknown
  2  bad usage or environment, such as no harness, no solver, or code that does not compile`,
		Example: `  checkrelay check ./...
  checkrelay check --output evidence && checkrelay audit --solver z3 --source . evidence`,
	}
	root.AddCommand(checkCommand(), listCommand(), mutateCommand(), mergeCommand(), replayCommand(), auditCommand())

	status := cli.Status(cli.Execute(ctx, root, func(cmd *cobra.Command, err error, _ cli.Status) {
		if ctx.Err() == nil {
			cmd.PrintErrln("checkrelay:", visible.Text(err.Error()))
		}
	}))
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "checkrelay: interrupted")
		return int(interrupted)
	}
	return int(status)
}

// action adapts a command's body to cobra. Status 1 is kept for verdicts, so
// an error, which means that there is no verdict, gives status 2.
func action(body func(cmd *cobra.Command, args []string) (bundle.Status, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		status, err := body(cmd, args)
		switch {
		case err != nil:
			return cli.Usagef("%w", err)
		case status == bundle.Passed:
			return nil
		case status == bundle.Incomplete:
			return incomplete
		}
		return cli.Failed
	}
}

// oneBundle accepts just one argument, the folder of a bundle.
func oneBundle(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("usage: " + cmd.UseLine())
	}
	return nil
}

func completeFolders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// printLine prints one line that may hold text from a bundle or from source.
func printLine(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.OutOrStdout(), visible.Line(fmt.Sprintf(format, args...)))
}

// advise is like printLine for standard error, where it does not get in the way of --json.
func advise(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(visible.Line(fmt.Sprintf(format, args...)))
}

func printJSON[T any](cmd *cobra.Command, v T) error {
	_, err := cmd.OutOrStdout().Write(bundle.JSON(v))
	return err
}
