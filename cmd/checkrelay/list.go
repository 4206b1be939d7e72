package main

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/check"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/visible"
)

func listCommand() *cobra.Command {
	var s selection
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [packages]",
		Short: "List the harnesses",
		Long:  "List prints the harnesses in the packages (by default ./...). It needs no solver.",
		Example: `  checkrelay list
  checkrelay list --json --run Read ./obligations/...`,
	}
	cmd.RunE = action(func(cmd *cobra.Command, args []string) (bundle.Status, error) {
		c, run, err := s.open(cmd, args)
		if err != nil {
			return "", err
		}
		selected := slices.DeleteFunc(slices.Clone(c.Harnesses), func(h checkout.Harness) bool { return !run.MatchString(h.Harness) })
		if len(selected) == 0 {
			return "", check.NoHarness(c, run)
		}
		if asJSON {
			return bundle.Passed, printJSON(cmd, selected)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, h := range selected {
			fmt.Fprintf(table, "%s\t%s:%d\n", h.Harness, visible.Line(h.File), h.Line)
		}
		return bundle.Passed, table.Flush()
	})
	s.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}
