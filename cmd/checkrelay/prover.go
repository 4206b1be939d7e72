package main

import (
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/cache"
	"github.com/checkrelay/checkrelay/internal/check"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/smt"
)

// prover holds the flags that check and mutate share.
type prover struct {
	selection selection
	effort    effort
	output    output
	shard     shardFlag
	noCache   bool
}

func (p *prover) register(cmd *cobra.Command) {
	p.selection.register(cmd)
	p.effort.register(cmd, "z3", "the solver: `z3|cvc5`")
	p.output.register(cmd)
	cmd.Flags().Var(&p.shard, "shard", "do only the Ith of N parts of the work; see \"checkrelay merge\"")
	cmd.Flags().BoolVar(&p.noCache, "no-cache", false, "neither read nor write the cache of results")
	complete(cmd, "shard", cobra.NoFileCompletions)
}

// prove loads the packages, hands them to work, and delivers its result.
func (p *prover) prove(cmd *cobra.Command, patterns []string, work func(*checkout.Checkout, check.Options) (*check.Result, error)) (*checkout.Checkout, *check.Result, error) {
	if err := p.output.check(cmd); err != nil {
		return nil, nil, err
	}
	started := time.Now()
	opts := check.Options{Shard: bundle.Shard(p.shard)}
	opts.Timeout, opts.Budget = time.Duration(p.effort.timeout), time.Duration(p.effort.budget)
	if !p.noCache {
		var err error
		if opts.Cache, err = cache.Open(); err != nil {
			advise(cmd, "checkrelay: going on without a cache: %v", err)
		}
	}
	progress := startProgress()
	defer progress.stop()
	opts.Progress = progress.update

	var c *checkout.Checkout
	var setup errgroup.Group
	setup.Go(func() (err error) {
		opts.Solver, err = smt.Find(p.effort.solver)
		return err
	})
	setup.Go(func() (err error) {
		c, opts.Run, err = p.selection.open(cmd, patterns)
		return err
	})
	if err := setup.Wait(); err != nil {
		return nil, nil, err
	}
	result, err := work(c, opts)
	if err != nil {
		return nil, nil, err
	}
	progress.stop()
	result.Report.Seconds = bundle.SecondsSince(started)
	return c, result, p.output.deliver(cmd, result.Report, result.Files)
}
