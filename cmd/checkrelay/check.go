package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/check"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/mutant"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

func checkCommand() *cobra.Command {
	var p prover
	var save, updateWitnesses bool
	cmd := &cobra.Command{
		Use:   "check [packages]",
		Short: "Prove the harnesses, kill their mutants and judge their claims",
		Long: `Check proves the harnesses in the packages (by default ./...), kills the mutants
under the module's mutants/ that aim at them, and judges the claims beside them.`,
		Example: `  checkrelay check
  checkrelay check --run Midpoint --save ./search
  checkrelay check --output artifacts/today ./...
  checkrelay check --timeout 1m --budget 10m --solver cvc5 ./codec`,
	}
	cmd.RunE = action(func(cmd *cobra.Command, args []string) (bundle.Status, error) {
		c, result, err := p.prove(cmd, args, func(c *checkout.Checkout, opts check.Options) (*check.Result, error) {
			return check.Run(cmd.Context(), c, opts)
		})
		if err != nil {
			return "", err
		}
		if err := saveCounterexamples(cmd, c, result, save); err != nil {
			return "", err
		}
		return result.Report.Status, commitWitnesses(cmd, c, result, updateWitnesses)
	})
	p.register(cmd)
	cmd.Flags().BoolVar(&save, "save", false, "save each counterexample under testdata/prove, where go test replays it")
	cmd.Flags().BoolVar(&updateWitnesses, "update-witnesses", false, "write each mutant's witness.json, unless it still kills the mutant")
	return cmd
}

func saveCounterexamples(cmd *cobra.Command, c *checkout.Checkout, result *check.Result, asked bool) error {
	if !asked {
		if slices.ContainsFunc(result.Report.Obligations, func(o bundle.Obligation) bool { return o.Status == verdict.Refuted }) {
			advise(cmd, "to turn the counterexamples into tests, run again with --save")
		}
		return nil
	}
	saved, err := result.SaveCounterexamples(c)
	for _, name := range saved {
		advise(cmd, "saved %s", name)
	}
	if len(saved) > 0 {
		advise(cmd, "go test replays them in each test that calls prove.Check(t, ProveXxx)")
	}
	return err
}

func commitWitnesses(cmd *cobra.Command, c *checkout.Checkout, result *check.Result, asked bool) error {
	if !asked {
		if slices.ContainsFunc(result.Report.Mutants, func(m bundle.Mutant) bool {
			_, err := os.Stat(c.Absolute(mutant.WitnessPath(m.Name)))
			return m.Status == bundle.Killed && err != nil
		}) {
			advise(cmd, "a killed mutant has no %s: run again with --update-witnesses", mutant.WitnessFile)
		}
		return nil
	}
	written, err := result.UpdateWitnesses(cmd.Context(), c)
	for _, name := range written {
		advise(cmd, "wrote %s", name)
	}
	return err
}
