package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/checkout"
	"github.com/checkrelay/checkrelay/internal/load"
)

// selection holds the flags that choose harnesses.
type selection struct {
	run  string
	tags []string
}

func (s *selection) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.run, "run", "", "only the harnesses whose names match `REGEXP`")
	cmd.Flags().StringSliceVar(&s.tags, "tags", nil, "build `TAGS`, separated by commas")
	cmd.ValidArgsFunction = completeFolders
	complete(cmd, "run", s.completeHarnesses)
	complete(cmd, "tags", cobra.NoFileCompletions)
}

func (s *selection) open(cmd *cobra.Command, patterns []string) (*checkout.Checkout, *regexp.Regexp, error) {
	run, err := regexp.Compile(s.run)
	if err != nil {
		return nil, nil, fmt.Errorf("--run: %w", err)
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	c, err := checkout.Open(cmd.Context(), load.Config{Tags: s.tags}, patterns...)
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range c.Warnings {
		advise(cmd, "warning: %s", warning)
	}
	return c, run, nil
}

func (s *selection) completeHarnesses(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if c, _, err := s.open(cmd, args); err == nil {
		for _, h := range c.Harnesses {
			names = append(names, h.Harness)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, with); err != nil {
		panic(err)
	}
}

// effort holds the flags that choose the solver and bound its time.
type effort struct {
	solver          string
	timeout, budget positiveDuration
}

func (e *effort) register(cmd *cobra.Command, solver, solverUsage string) {
	e.timeout, e.budget = positiveDuration(10*time.Second), positiveDuration(2*time.Minute)
	cmd.Flags().StringVar(&e.solver, "solver", solver, solverUsage)
	cmd.Flags().Var(&e.timeout, "timeout", "the time allowed for one query")
	cmd.Flags().Var(&e.budget, "budget", "the time allowed for one harness or mutant")
	complete(cmd, "solver", cobra.FixedCompletions([]cobra.Completion{"z3", "cvc5"}, cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "timeout", cobra.NoFileCompletions)
	complete(cmd, "budget", cobra.NoFileCompletions)
}

type positiveDuration time.Duration

func (d *positiveDuration) Type() string   { return "DURATION" }
func (d *positiveDuration) String() string { return time.Duration(*d).String() }

func (d *positiveDuration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("want a positive duration, such as 500ms, 10s or 2m")
	}
	*d = positiveDuration(parsed)
	return nil
}

type shardFlag bundle.Shard

func (s *shardFlag) Type() string { return "I/N" }

func (s *shardFlag) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

func (s *shardFlag) Set(text string) error {
	i, n, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(i)
	count, countErr := strconv.Atoi(n)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return errors.New("want I/N with 1 <= I <= N, such as 2/4")
	}
	s.Index, s.Count = index, count
	return nil
}
