package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/visible"
)

// jsonFlag gives cmd and its subcommands the --json flag.
func (a *app) jsonFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().BoolVar(&a.json, "json", false, "print the result or the error as JSON")
}

// print writes result as JSON under --json, and otherwise whatever text
// writes, with hidden characters made visible. Newlines and tabs pass, so text
// should put a name that may hold them through visible.Line.
func (a *app) print(cmd *cobra.Command, result any, text func(io.Writer)) error {
	if a.json {
		return printJSON(cmd.OutOrStdout(), result)
	}
	var out strings.Builder
	text(&out)
	_, err := io.WriteString(cmd.OutOrStdout(), visible.Text(out.String()))
	return err
}

// printJSON writes value on one line. Hidden characters become JSON escapes,
// which mean the same to a program and cannot steer a terminal.
func printJSON(w io.Writer, value any) error {
	var encoded, out bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r == '\n' || !visible.Hidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	_, err := out.WriteTo(w)
	return err
}

// report prints the error that ends a command: as {"error": ...} on standard
// output under --json, and otherwise as text on standard error.
func (a *app) report(cmd *cobra.Command, err error, status cli.Status) {
	help := fmt.Sprintf("see '%s --help'", cmd.CommandPath())
	failure, coded := errors.AsType[*fault.Error](err)
	message := err.Error()
	switch {
	case coded:
	case status == cli.BadUsage:
		failure = fault.New(fault.InvalidArgs, cmd.CommandPath(), message, help)
		message += "; " + help
	default:
		failure = fault.New(fault.StorageFatal, cmd.CommandPath(), message, "remove the cause and try again")
	}
	if !a.json || printJSON(cmd.OutOrStdout(), map[string]*fault.Error{"error": failure}) != nil {
		cmd.PrintErrln("toolgate:", visible.Line(message))
	}
}
