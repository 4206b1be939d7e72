package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/audit"
	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/smt"
)

func auditCommand() *cobra.Command {
	var e effort
	var opts audit.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit BUNDLE",
		Short: "Check that a bundle is whole, and that its verdicts follow from its evidence",
		Long: `Audit checks a bundle's hashes, that no file is missing or extra, that the verdicts
and claims follow from the rows, that each witness replays, and that each query is the
one that the saved IR gives. It prints the links that it did not check.

It judges the bundle, not the code: a true record of a refutation passes.`,
		Example: `  checkrelay audit evidence
  checkrelay audit --solver z3 --source . evidence
  checkrelay audit --solver cvc5 --timeout 1m evidence`,
		Args:              oneBundle,
		ValidArgsFunction: completeFolders,
	}
	cmd.RunE = action(func(cmd *cobra.Command, args []string) (_ bundle.Status, err error) {
		if cmd.Flags().Changed("source") && opts.Source == "" {
			return "", errors.New("--source needs the name of a folder")
		}
		if cmd.Flags().Changed("solver") {
			if opts.Solver, err = smt.Find(e.solver); err != nil {
				return "", err
			}
		}
		opts.Timeout, opts.Budget = time.Duration(e.timeout), time.Duration(e.budget)
		findings, err := audit.Run(cmd.Context(), args[0], opts)
		if err != nil {
			return "", err
		}
		if asJSON {
			return findings.Status, printJSON(cmd, findings)
		}
		printFindings(cmd, findings)
		return findings.Status, nil
	})
	e.register(cmd, "", "solve each query again with `z3|cvc5`")
	cmd.Flags().StringVar(&opts.Source, "source", "", "derive the IR again from the module in `DIR`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	complete(cmd, "source", completeFolders)
	return cmd
}

func printFindings(cmd *cobra.Command, f *audit.Findings) {
	section := func(label string, lines []string) {
		for _, line := range lines {
			printLine(cmd, "%-13s%s", label, line)
		}
	}
	section("checked", f.Checked)
	section("not checked", f.NotChecked)
	section("UNDECIDED", f.Undecided)
	section("PROBLEM", f.Problems)
	printLine(cmd, "audit %s; the bundle says that its run %s", f.Status, map[bundle.Status]string{
		bundle.Passed: "passed", bundle.Failed: "failed", bundle.Incomplete: "was incomplete",
	}[f.Recorded])
}
