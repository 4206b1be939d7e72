package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

func initCommand(a *app) *cobra.Command {
	var printOnly bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented policy to .toolgate/policy.toml",
		Example: `  toolgate init
  toolgate init --print`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if printOnly {
				_, err := io.WriteString(cmd.OutOrStdout(), toolbox.PolicyTemplate())
				return err
			}
			path, err := toolbox.Init(a.root)
			if err != nil {
				return err
			}
			return a.print(cmd, map[string]string{"policy": path}, func(w io.Writer) { fmt.Fprintln(w, "wrote", path) })
		},
	}
	a.jsonFlag(cmd)
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the policy instead of writing it")
	cmd.MarkFlagsMutuallyExclusive("json", "print")
	return cmd
}
