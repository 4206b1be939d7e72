package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/htmlreport"
	"github.com/checkrelay/checkrelay/internal/textreport"
)

// output holds the flags that say where a run's result goes.
type output struct {
	dir  string
	json bool
}

func (o *output) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.dir, "output", "", "write a bundle to `DIR`, which must be new or empty")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the report as JSON")
	complete(cmd, "output", completeFolders)
}

// check refuses a bad folder before the work is done.
func (o *output) check(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("output") {
		return nil
	}
	if o.dir == "" {
		return errors.New("--output needs the name of a folder")
	}
	if err := bundle.CheckEmpty(o.dir); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	return nil
}

// deliver writes the bundle before it prints, lest a closed pipe lose it, and
// prints the result even if the bundle cannot be written.
func (o *output) deliver(cmd *cobra.Command, report *bundle.Report, files bundle.Reader) error {
	writeErr := o.write(report, files)
	if !o.json {
		textreport.Printer{Out: cmd.OutOrStdout(), Report: report, Files: files}.Print()
	} else if err := printJSON(cmd, report); err != nil {
		return err
	}
	if writeErr != nil {
		return fmt.Errorf("writing the bundle: %w", writeErr)
	}
	if o.dir != "" {
		advise(cmd, "wrote the bundle; open %s to read it", filepath.Join(o.dir, bundle.IndexFile))
	}
	return nil
}

func (o *output) write(report *bundle.Report, files bundle.Reader) error {
	if o.dir == "" {
		return nil
	}
	index, err := htmlreport.Render(report, files)
	if err != nil {
		return err
	}
	return bundle.Write(o.dir, report, index, files)
}
