package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/check"
	"github.com/checkrelay/checkrelay/internal/checkout"
)

func mutateCommand() *cobra.Command {
	var p prover
	var mutation check.Mutation
	var only, skip []string
	cmd := &cobra.Command{
		Use:   "mutate [packages]",
		Short: "Score the proofs against generated mutants",
		Long: `Mutate proves the harnesses in the packages (by default ./...), and then makes one
small change at a time to the functions that they reach. A mutant is killed when an
input violates an obligation on it. A survivor shows what the obligations leave unsaid.

It never changes tests or files that import package prove. It changes what is under
a folder named model, models or obligations only if --only leads there.`,
		Example: `  checkrelay mutate
  checkrelay mutate --only codec/varint.go --run Varint ./codec
  checkrelay mutate --min-score 95 --shard 1/4 --output shard1 ./...`,
	}
	cmd.RunE = action(func(cmd *cobra.Command, args []string) (bundle.Status, error) {
		if !(0 < mutation.MinScore && mutation.MinScore <= 100) {
			return "", errors.New("--min-score: want a percentage above 0, and at most 100")
		}
		mutation.Evidence = p.output.dir != ""
		_, result, err := p.prove(cmd, args, func(c *checkout.Checkout, opts check.Options) (_ *check.Result, err error) {
			if mutation.Scope.Only, err = inModule(c, only); err != nil {
				return nil, fmt.Errorf("--only: %w", err)
			}
			if mutation.Scope.Skip, err = inModule(c, skip); err != nil {
				return nil, fmt.Errorf("--skip: %w", err)
			}
			return check.Mutate(cmd.Context(), c, opts, mutation)
		})
		if err != nil {
			return "", err
		}
		if len(result.Report.Mutants) == 0 && result.Report.Status != bundle.Passed {
			advise(cmd, "no mutant was tried, since the harnesses must pass first")
		}
		return result.Report.Status, nil
	})
	p.register(cmd)
	cmd.Flags().StringSliceVar(&only, "only", nil, "change only these files or folders: `PATHS`, separated by commas")
	cmd.Flags().StringSliceVar(&skip, "skip", nil, "leave these files or folders unchanged: `PATHS`, separated by commas")
	cmd.Flags().Float64Var(&mutation.MinScore, "min-score", 100, "pass if at least this `PERCENT` of the mutants is killed")
	return cmd
}

// inModule turns paths as the user typed them into paths from the module's root.
func inModule(c *checkout.Checkout, typed []string) ([]string, error) {
	var paths []string
	for _, name := range typed {
		absolute, err := filepath.Abs(strings.TrimSuffix(name, "..."))
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(absolute); err != nil {
			return nil, fmt.Errorf("there is no file or folder %s", name)
		}
		path := c.Relative(absolute)
		if path == "" {
			return nil, fmt.Errorf("%s is outside the module %s", name, c.Target.Module)
		}
		paths = append(paths, path)
	}
	return paths, nil
}
