// Toolgate gives an AI agent gated, recorded access to a workspace.
//
// It exits with 0 when done, 1 when something was refused or failed, and 2 on
// bad usage. Run "toolgate help" for the commands.
package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/cli"
)

var subcommands = []func(*app) *cobra.Command{
	initCommand,
	serveCommand,
	callCommand,
	approvalsCommand,
	explainCommand,
	ledgerCommand,
	proposalsCommand,
	reviewCommand,
	relayCommand,
}

// app holds the options that the subcommands share.
type app struct {
	root string // the workspace, as given
	json bool   // print results and errors as JSON
}

func main() {
	a := new(app)
	os.Exit(cli.Execute(context.Background(), rootCommand(a), a.report))
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "toolgate",
		Short: "Gated, recorded access to a workspace for AI agents",
		Example: `  toolgate init
  toolgate serve --root ~/project
  toolgate review --root ~/project`,
	}
	root.PersistentFlags().StringVar(&a.root, "root", ".", "use `DIR` as the workspace")
	for _, subcommand := range subcommands {
		root.AddCommand(subcommand(a))
	}
	return root
}
