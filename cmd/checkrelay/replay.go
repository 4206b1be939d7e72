package main

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/textreport"
	"github.com/checkrelay/checkrelay/internal/visible"
	"github.com/checkrelay/checkrelay/replay"
)

func replayCommand() *cobra.Command {
	var only string
	cmd := &cobra.Command{
		Use:   "replay BUNDLE",
		Short: "Run a bundle's witnesses on its saved IR, with no solver",
		Long: `Replay runs each witness of a bundle on the saved IR, and passes only if each shows
just what was recorded. It needs no solver, no Go toolchain and no source.`,
		Example: `  checkrelay replay evidence
  checkrelay replay --witness mutants/off_by_one/witnesses/in_range.json evidence`,
		Args:              oneBundle,
		ValidArgsFunction: completeFolders,
	}
	cmd.RunE = action(func(cmd *cobra.Command, args []string) (bundle.Status, error) {
		b, err := replay.OpenBundle(args[0])
		if err != nil {
			return "", err
		}
		defer b.Close()
		recordings := b.Recordings()
		if len(recordings) == 0 {
			return "", fmt.Errorf("%s has no witness to replay: \"checkrelay audit\" checks its proofs", args[0])
		}
		if only != "" {
			name := path.Clean(filepath.ToSlash(only))
			recordings = slices.DeleteFunc(recordings, func(r replay.Recording) bool { return r.Witness != name })
			if len(recordings) == 0 {
				return "", fmt.Errorf("the bundle has no witness %s: give a path from its top, such as %s", only, b.Recordings()[0].Witness)
			}
		}

		failures, err := replayAll(cmd, b, recordings)
		if err != nil {
			return "", err
		}
		if failures > 0 {
			printLine(cmd, "failed: %d of %d witnesses do not replay as recorded", failures, len(recordings))
			return bundle.Failed, nil
		}
		if only != "" {
			if err := explain(cmd, args[0], recordings[0]); err != nil {
				return "", err
			}
		}
		printLine(cmd, "passed: %d of %d witnesses replay as recorded", len(recordings), len(recordings))
		return bundle.Passed, nil
	})
	cmd.Flags().StringVar(&only, "witness", "", "replay and explain only this `FILE`, a path from the top of the bundle")
	complete(cmd, "witness", completeWitnesses)
	return cmd
}

func replayAll(cmd *cobra.Command, b *replay.Bundle, recordings []replay.Recording) (failures int, err error) {
	for _, r := range recordings {
		_, err := b.Replay(cmd.Context(), r)
		switch {
		case cmd.Context().Err() != nil:
			return 0, cmd.Context().Err()
		case err != nil:
			failures++
			printLine(cmd, "  FAILED    %s: %v", r.Witness, err)
		case r.Cover:
			printLine(cmd, "  meets     %s of %s: %s", r.Obligation, r.Harness, r.Witness)
		default:
			printLine(cmd, "  violates  %s of %s: %s", r.Obligation, r.Harness, r.Witness)
		}
	}
	return failures, nil
}

// explain prints the recorded run of a witness that has just been seen to replay.
func explain(cmd *cobra.Command, dir string, r replay.Recording) error {
	folder, err := bundle.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	printer := textreport.Printer{Out: cmd.OutOrStdout(), Report: folder.Report, Files: folder}
	if m := folder.Report.Mutant(r.Mutant); m != nil {
		printer.Counterexample(r.Obligation, m.Evidence, m)
	} else if o := folder.Report.Obligation(bundle.HarnessID{Package: r.Package, Harness: r.Harness}, r.Obligation); o != nil {
		printer.Counterexample(r.Obligation, o.Evidence, nil)
	}
	return nil
}

func completeWitnesses(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, dir := range args {
		if b, err := replay.OpenBundle(dir); err == nil {
			for _, r := range b.Recordings() {
				names = append(names, visible.Line(r.Witness))
			}
			b.Close()
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
