package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

func approvalsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approvals",
		Short: "List, allow and deny the calls that wait for you",
		Example: `  toolgate approvals list
  toolgate approvals allow 3f9c01a2b7d4`,
	}
	a.jsonFlag(cmd)
	cmd.AddCommand(
		&cobra.Command{
			Use:     "list",
			Short:   "Show the pending calls, with their diffs",
			Example: "  toolgate approvals list --json",
			Args:    cobra.NoArgs,
			RunE:    a.listApprovals,
		},
		a.decideApproval("allow", "Let a pending call run once, when it is made again", "allowed", (*tool.Approvals).Allow),
		a.decideApproval("deny", "Refuse a pending call", "denied", (*tool.Approvals).Deny),
	)
	return cmd
}

func (a *app) listApprovals(cmd *cobra.Command, _ []string) error {
	return a.withWaiting(cmd, toolbox.Options{}, func(box *toolbox.Box) error {
		pending, err := box.Approvals.Pending()
		if err != nil {
			return err
		}
		return a.print(cmd, map[string][]tool.Approval{"pending": pending}, func(w io.Writer) {
			if len(pending) == 0 {
				fmt.Fprintln(w, "No call is waiting.")
			}
			for _, approval := range pending {
				fmt.Fprintf(w, "%sExpires in %v: toolgate approvals allow|deny %s\n\n",
					approval.Prompt(), time.Until(approval.Expires).Round(time.Second), approval.ID)
			}
		})
	})
}

func (a *app) decideApproval(verb, short, done string, decide func(approvals *tool.Approvals, id, by string) error) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " ID",
		Short:   short,
		Example: "  toolgate approvals " + verb + " 3f9c01a2b7d4",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withWaiting(cmd, toolbox.Options{}, func(box *toolbox.Box) error {
				if err := decide(box.Approvals, args[0], "command line"); err != nil {
					return err
				}
				return a.print(cmd, map[string]string{done: args[0]}, func(w io.Writer) { fmt.Fprintln(w, done, args[0]) })
			})
		},
	}
}
