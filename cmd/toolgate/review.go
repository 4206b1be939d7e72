package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/cmd/toolgate/internal/review"
	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/checkrelay/checkrelay/internal/cli"
)

func reviewCommand(a *app) *cobra.Command {
	var options toolbox.Options
	var address string
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Decide proposals and approvals in a browser",
		Long: `Serve a page on which to decide proposals and approvals, and read the ledger.

The page is on loopback only. Whoever has the printed URL can decide in your
name until the command ends, so keep it from the agent.`,
		Example: `  toolgate review --root ~/project
  toolgate review --listen 127.0.0.1:7070`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			server, err := review.Listen(address)
			if errors.Is(err, fault.ConfigInvalid) {
				return cli.Usagef("%w", err)
			} else if err != nil {
				return err
			}
			defer server.Close()
			return a.withWaiting(cmd, options, func(box *toolbox.Box) error {
				err := a.print(cmd, map[string]string{"url": server.URL()}, func(w io.Writer) { fmt.Fprintln(w, server.URL()) })
				if err != nil {
					return err
				}
				cmd.PrintErrln("Open that URL in a browser. Press Ctrl-C to stop.")
				return server.Serve(ctx, box)
			})
		},
	}
	a.jsonFlag(cmd)
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:0", "serve on the loopback address `ADDR`; port 0 takes a free one")
	cmd.Flags().StringVar(&options.Area, "area", "", "treat the area `NAME` as your own, and so open")
	return cmd
}
