package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/visible"
)

type logFilter struct {
	kinds          []string
	run, who, tool string
	from           uint64
	last           uint
}

func ledgerLogCommand(a *app) *cobra.Command {
	var filter logFilter
	cmd := &cobra.Command{
		Use:   "log [DIR]",
		Short: "Verify, and print the records, oldest first",
		Example: `  toolgate ledger log --last 20
  toolgate ledger log --tool edit --json`,
		Long: "Verify, and print the records of known kinds, oldest first: seq, time, the end of the run's id,\n" +
			"who, kind, and the start of the data. With --json, each whole record is a line of JSON.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := filter.check(); err != nil {
				return err
			}
			// A fault voids all that was folded, so nothing is printed before the verdict.
			dir, _, err := a.auditLedger(args)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			if err := filter.each(dir, func(record ledger.Record) error { return a.printRecord(out, record) }); err != nil {
				return err
			}
			return out.Flush()
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&filter.kinds, "kind", nil, "only records of these `KINDS`, such as tool_called,tool_result")
	flags.StringVar(&filter.run, "run", "", "only the run whose id is, or ends with, `ID`")
	flags.StringVar(&filter.who, "who", "", "only records by `NAME`")
	flags.StringVar(&filter.tool, "tool", "", "only calls and results of the tool `NAME`")
	flags.Uint64Var(&filter.from, "from", 0, "only records from `SEQ` on")
	flags.UintVarP(&filter.last, "last", "n", 0, "only the last `N` records that match")
	return cmd
}

// check refuses a filter that could match nothing, which would pass for an empty log.
func (f *logFilter) check() error {
	if strings.Trim(f.run, "0123456789abcdefABCDEF-") != "" {
		return cli.Usagef("--run %q is not a run's id, nor the end of one", f.run)
	}
	known := ledger.Kinds()
	for _, kind := range f.kinds {
		if slices.Contains(known, kind) {
			continue
		}
		subject, _, _ := strings.Cut(strings.ToLower(kind), "_")
		near := slices.DeleteFunc(known, func(name string) bool { return !strings.Contains(name, subject) })
		if len(near) == 0 {
			near = []string{"tool_called", "tool_result", "proposal_offered"}
		}
		return cli.Usagef("--kind %q is not a known kind, such as %s", kind, strings.Join(near, ", "))
	}
	return nil
}

func (f *logFilter) each(dir string, show func(ledger.Record) error) error {
	var last []uint64
	index, err := ledger.Fold(dir, func(record ledger.Record) error {
		switch {
		case !f.matches(record):
			return nil
		case f.last == 0:
			return show(record)
		}
		if last = append(last, record.Seq); uint(len(last)) > f.last {
			last = last[1:]
		}
		return nil
	})
	for i := 0; err == nil && i < len(last); i++ {
		var record ledger.Record
		if record, err = index.Record(last[i]); err == nil {
			err = show(record)
		}
	}
	return err
}

func (f *logFilter) matches(record ledger.Record) bool {
	return record.Seq >= f.from &&
		(len(f.kinds) == 0 || slices.Contains(f.kinds, record.Kind)) &&
		(f.who == "" || record.Who == f.who) &&
		(f.run == "" || strings.HasSuffix(record.Run.String(), strings.ToLower(f.run))) &&
		(f.tool == "" || recordedTool(record) == f.tool)
}

func recordedTool(record ledger.Record) string {
	var data struct {
		Name string `json:"name"`
	}
	if (record.Kind != "tool_called" && record.Kind != "tool_result") || json.Unmarshal(record.Data, &data) != nil {
		return ""
	}
	return data.Name
}

func (a *app) printRecord(w io.Writer, record ledger.Record) error {
	if a.json {
		return printJSON(w, json.RawMessage(record.Raw))
	}
	data := fmt.Sprintf("%.160s", record.Data)
	if len(data) < len(record.Data) {
		data += "..."
	}
	run := record.Run.String()
	_, err := fmt.Fprintln(w, visible.Line(fmt.Sprintf("%d  %s  %s  %s  %s  %s", record.Seq,
		record.Time().UTC().Format("2006-01-02T15:04:05.000Z"), run[len(run)-8:], record.Who, record.Kind, data)))
	return err
}
