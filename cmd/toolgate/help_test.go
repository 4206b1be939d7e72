package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			_, call, _ := strings.Cut(line, "toolgate ")
			found, args, err := rootCommand(new(app)).Find(strings.Fields(call))
			if err == nil {
				err = found.ParseFlags(args)
			}
			if err != nil || !found.Runnable() || !strings.HasPrefix(found.CommandPath(), cmd.CommandPath()) {
				t.Errorf("%s: the example %q runs %s: %v", cmd.CommandPath(), line, found.CommandPath(), err)
			}
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(rootCommand(new(app)))
}
