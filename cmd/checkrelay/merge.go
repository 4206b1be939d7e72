package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/merge"
)

func mergeCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Join the bundles of a run's shards, and judge its claims",
		Long: `Merge joins the bundles that check or mutate wrote with --shard, and exits as the
whole run would have. It refuses shards that are missing, repeated or damaged, or that
differ in their sources, tools or options.`,
		Example: `  checkrelay check --shard 1/2 --output shards/1
  checkrelay check --shard 2/2 --output shards/2
  checkrelay merge --output whole shards/1 shards/2`,
		ValidArgsFunction: completeFolders,
	}
	cmd.RunE = action(func(cmd *cobra.Command, args []string) (bundle.Status, error) {
		if len(args) == 0 {
			return "", errors.New("usage: " + cmd.UseLine())
		}
		if err := out.check(cmd); err != nil {
			return "", err
		}
		var shards []merge.Shard
		for _, dir := range args {
			folder, err := bundle.Open(dir)
			if err != nil {
				return "", err
			}
			defer folder.Close()
			shards = append(shards, merge.Shard{Dir: dir, Folder: folder})
		}
		report, files, err := merge.Merge(shards)
		if err != nil {
			return "", err
		}
		return report.Status, out.deliver(cmd, report, files)
	})
	out.register(cmd)
	return cmd
}
