package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/visible"
)

func ledgerCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ledger",
		Short: "Verify, read and recover the record of what happened",
		Example: `  toolgate ledger verify
  toolgate ledger log --last 20`,
		Long: "Verify, read and recover the record of what happened.\n\n" +
			"DIR is a folder of ledger-*.jsonl files; by default, the workspace's .toolgate/ledger.",
	}
	a.jsonFlag(cmd)
	cmd.AddCommand(ledgerVerifyCommand(a), ledgerHeadCommand(a), ledgerLogCommand(a), ledgerResumeCommand(a))
	return cmd
}

// ledgerDir returns the workspace's ledger folder.
func (a *app) ledgerDir() string { return filepath.Join(a.root, ".toolgate", "ledger") }

// auditLedger audits the folder that args names, or else the workspace's. It
// refuses one with no segment: finding nothing must not look like success.
func (a *app) auditLedger(args []string, heads ...ledger.Head) (dir string, report ledger.Report, err error) {
	if dir = a.ledgerDir(); len(args) > 0 {
		dir = args[0]
	}
	found, err := ledger.HasSegments(dir)
	if err != nil && !errors.Is(err, fault.PathNotFound) && !errors.Is(err, syscall.ENOTDIR) {
		return dir, report, err
	}
	if !found {
		return dir, report, fault.New(fault.PathNotFound, "find the ledger", fmt.Sprintf("%s is not a folder with ledger-*.jsonl files", dir),
			"name such a folder, or give --root a workspace in which a tool has been called")
	}
	report, err = ledger.Audit(dir, heads...)
	return dir, report, err
}

type ledgerVerdict struct {
	Lines     uint64       `json:"lines"`
	TailSeq   *uint64      `json:"tail_seq"`
	Head      *ledger.Head `json:"head"`
	Dangling  []uint64     `json:"dangling"`
	TornBytes int64        `json:"torn_bytes,omitempty"`
}

func ledgerVerifyCommand(a *app) *cobra.Command {
	var headTexts []string
	cmd := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Check every line and the chain, changing nothing",
		Example: `  toolgate ledger verify
  toolgate ledger verify --head "$(cat ~/project.head)"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			heads := make([]ledger.Head, len(headTexts))
			for i, text := range headTexts {
				if heads[i].UnmarshalText([]byte(text)) != nil {
					return cli.Usagef("--head %q is not SEQ:HASH, as 'toolgate ledger head' prints it", text)
				}
			}
			_, report, err := a.auditLedger(args, heads...)
			if err != nil {
				return err
			}
			verdict := ledgerVerdict{Lines: report.Lines, Head: report.Head, Dangling: callSeqs(report.Dangling), TornBytes: report.TornBytes}
			if report.Head != nil {
				verdict.TailSeq = &report.Head.Seq
			}
			return a.print(cmd, verdict, func(w io.Writer) { describeLedger(w, report) })
		},
	}
	cmd.Flags().StringArrayVar(&headTexts, "head", nil, "fail unless the ledger holds the line `SEQ:HASH`")
	return cmd
}

func describeLedger(w io.Writer, report ledger.Report) {
	fmt.Fprintf(w, "verified: %d lines\n", report.Lines)
	if report.Head != nil {
		fmt.Fprintf(w, "head: %s\n", report.Head)
	}
	describeCalls(w, "no result", report.Dangling)
	if report.TornBytes > 0 {
		fmt.Fprintf(w, "torn tail: %d bytes of an unfinished line\n", report.TornBytes)
	}
	if len(report.Dangling) > 0 || report.TornBytes > 0 {
		fmt.Fprintln(w, "after a crash, 'toolgate ledger resume' tidies this up")
	}
}

func describeCalls(w io.Writer, label string, calls []ledger.Call) {
	for _, call := range calls {
		name := call.Name
		if name == "" {
			name = "an unnamed tool"
		}
		fmt.Fprintf(w, "%s: seq %d, a call to %s in run %s\n", label, call.Seq, visible.Line(name), call.Run)
	}
}

func callSeqs(calls []ledger.Call) []uint64 {
	seqs := make([]uint64, len(calls))
	for i, call := range calls {
		seqs[i] = call.Seq
	}
	return seqs
}

func ledgerHeadCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "head [DIR]",
		Short:   "Verify, and print SEQ:HASH of the last line to keep elsewhere",
		Example: "  toolgate ledger head > ~/project.head",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, report, err := a.auditLedger(args)
			if err != nil {
				return err
			}
			if report.Head == nil {
				return fault.New(fault.PathNotFound, "find the head", dir+" has no complete line", "ask again once something is recorded")
			}
			return a.print(cmd, map[string]*ledger.Head{"head": report.Head}, func(w io.Writer) { fmt.Fprintln(w, report.Head) })
		},
	}
}

type ledgerRecovery struct {
	Closed       []uint64 `json:"closed"`
	DroppedBytes int64    `json:"dropped_bytes"`
}

func ledgerResumeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "resume [DIR]",
		Short:   "After a crash, repair a torn tail and close the calls that have no result",
		Example: "  toolgate ledger resume --root ~/project",
		Long: "Verify the whole ledger, set a torn tail aside, and close each call of a dead run as\n" +
			"E_TOOL_OUTCOME_UNKNOWN. Nothing is run again, and living runs are left alone.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, report, err := a.auditLedger(args)
			if err != nil {
				return err
			}
			l, err := ledger.Open(dir)
			if err != nil {
				return err
			}
			defer l.Close()
			closed, err := l.Recover()
			if err != nil {
				return err
			}
			recovery := ledgerRecovery{callSeqs(closed), report.TornBytes}
			return a.print(cmd, recovery, func(w io.Writer) {
				if recovery.DroppedBytes > 0 {
					fmt.Fprintf(w, "set aside: a torn tail of %d bytes\n", recovery.DroppedBytes)
				}
				describeCalls(w, "closed with an unknown outcome", closed)
				if len(closed) == 0 && recovery.DroppedBytes == 0 {
					fmt.Fprintln(w, "nothing to recover")
				}
			})
		},
	}
}
