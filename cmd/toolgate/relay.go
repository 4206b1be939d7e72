package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/relay"
	"github.com/checkrelay/checkrelay/internal/cli"
)

func relayCommand(*app) *cobra.Command {
	config := relay.DefaultConfig()
	var grace, statsEvery time.Duration
	cmd := &cobra.Command{
		Use:   "relay --listen ADDR --to ADDR",
		Short: "Relay TCP connections to one upstream",
		Long: `Relay TCP connections to one upstream, honouring half-close.

On SIGTERM or an interrupt the relay stops accepting and lets open connections
finish, for at most --drain-timeout. A second signal resets them at once.
It prints its counters as one line of JSON when it ends.`,
		Example: "  toolgate relay --listen 127.0.0.1:8080 --to localhost:3000",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if grace < 0 || statsEvery < 0 {
				return cli.Usagef("--drain-timeout and --stats cannot be negative")
			}
			server, err := relay.Listen(cmd.Context(), config)
			if errors.Is(err, fault.ConfigInvalid) {
				return cli.Usagef("%w", err)
			} else if err != nil {
				return err
			}
			return serveRelay(cmd, server, grace, statsEvery)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Listen, "listen", "", "accept clients on `ADDR`, as HOST:PORT")
	flags.StringVar(&config.To, "to", "", "connect each one to `ADDR`, as HOST:PORT")
	flags.IntVar(&config.Slots, "slots", config.Slots, "relay up to `N` connections at once; further clients wait")
	flags.IntVar(&config.Loops, "loops", config.Loops, "share the slots among `N` event loops")
	flags.IntVar(&config.RegionSize, "region-size", config.RegionSize, "queue up to `BYTES` in each direction, a power of two")
	flags.DurationVar(&config.ConnectTimeout, "connect-timeout", config.ConnectTimeout, "wait this long for each upstream address")
	flags.DurationVar(&config.IdleTimeout, "idle-timeout", config.IdleTimeout, "reset a connection that moves no byte for this long; 0 is never")
	flags.DurationVar(&grace, "drain-timeout", 30*time.Second, "after a signal, let connections finish for this long")
	flags.DurationVar(&statsEvery, "stats", 0, "also print the counters this often")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("listen"), cmd.MarkFlagRequired("to")))
	return cmd
}

func serveRelay(cmd *cobra.Command, server *relay.Server, grace, statsEvery time.Duration) error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	// Connections must not die with whatever was reading the counters.
	signal.Ignore(syscall.SIGPIPE)

	done := make(chan error, 1)
	go func() { done <- server.Serve() }()
	cmd.PrintErrln("listening on", server.Addr())
	for ticks := time.Tick(statsEvery); ; {
		select {
		case <-signals:
			cmd.PrintErrf("draining for at most %v\n", grace)
			server.Drain(grace)
			grace = 0
		case <-ticks:
			_ = printJSON(cmd.OutOrStdout(), server.Stats()) // the last line reports a failure
		case err := <-done:
			return errors.Join(err, printJSON(cmd.OutOrStdout(), server.Stats()))
		}
	}
}
