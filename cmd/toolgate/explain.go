package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/checkrelay/checkrelay/internal/cli"
	"github.com/checkrelay/checkrelay/internal/visible"
)

// An explanation is for the workspace's owner, so unlike a tool's error it
// names the place that a link led to.
type explanation struct {
	Path    string       `json:"path"`
	Allowed bool         `json:"allowed"`
	Rule    string       `json:"rule"`
	At      string       `json:"at"` // where the path lands, or where it broke the rule
	Present *bool        `json:"present,omitempty"`
	Reason  string       `json:"reason"`
	Warning string       `json:"warning,omitempty"`
	Error   *fault.Error `json:"error,omitempty"` // what a tool would answer
}

func explainCommand(a *app) *cobra.Command {
	var area string
	cmd := &cobra.Command{
		Use:   "explain PATH",
		Short: "Show what the gate says of a path, and which rule says it",
		Long:  "Show what the gate says of a path, and which rule says it. The exit status is 1 if the path is refused.",
		Example: `  toolgate explain .env
  toolgate explain --area payroll --json docs/pay`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			warnIfEnclosed(cmd)
			workspace, err := toolbox.OpenWorkspace(a.root, area)
			if err != nil {
				return err
			}
			defer workspace.Close()
			answer, err := explain(workspace, args[0], area)
			if err == nil {
				err = a.print(cmd, answer, answer.write)
			}
			if err == nil && !answer.Allowed {
				return cli.Failed
			}
			return err
		},
	}
	cmd.Flags().StringVar(&area, "area", "", "judge as a reader whose own area is `NAME`")
	a.jsonFlag(cmd)
	return cmd
}

func explain(workspace *gate.Workspace, asked, area string) (explanation, error) {
	at, err := workspace.Locate(asked)
	if err == nil {
		answer := explanation{Path: asked, Allowed: true, Rule: "open", At: cmp.Or(at.Address().String(), "."),
			Present: new(at.Present()), Reason: "it is not reserved, no hide pattern matches it, and no rules close its area"}
		if area != "" && at.Address().Area() == area {
			answer.Rule, answer.Reason = "own_area", "it is in the reader's own area, and neither reserved nor hidden"
		}
		if rules := strayRules(workspace.Root(), answer.At); rules != "" {
			answer.Warning = rules + " has no effect, since only a folder directly under the root has rules; use a hide pattern"
		}
		return answer, nil
	}
	failure, coded := errors.AsType[*fault.Error](err)
	refusal, refused := errors.AsType[gate.Refusal](err)
	if !coded || !refused {
		return explanation{}, err
	}
	answer := explanation{Path: asked, Rule: string(refusal.Rule), At: refusal.At, Reason: failure.Subject, Error: failure}
	if refusal.Rule == gate.RuleUnresolved {
		answer.At = strings.TrimPrefix(refusal.At, filepath.ToSlash(workspace.Root())+"/")
	}
	if refusal.Rule == gate.RuleConfidential {
		closed, _, _ := strings.Cut(refusal.At, "/")
		answer.Reason = closed + "/.toolgate/rules.toml says confidential = true"
		if pattern, hidden := workspace.Hides(refusal.At); hidden {
			answer.Rule, answer.Reason = "hide", fmt.Sprintf("the hide pattern %q matches it", pattern)
		}
	}
	return answer, nil
}

// strayRules returns a rules file at or above an address that is not an area's, or "".
func strayRules(root, at string) string {
	for ; ; at = path.Dir(at) {
		rules, isArea := path.Join(at, ".toolgate/rules.toml"), at != "." && !strings.Contains(at, "/")
		if _, err := os.Lstat(filepath.Join(root, filepath.FromSlash(rules))); err == nil && !isArea {
			return rules
		}
		if at == "." {
			return ""
		}
	}
}

func (e explanation) write(w io.Writer) {
	row := func(label, value string) { fmt.Fprintf(w, "%-8s %s\n", label+":", visible.Line(value)) }
	if e.Allowed {
		row("allowed", e.Path)
	} else {
		row("refused", e.Path)
		row("code", string(e.Error.Code))
	}
	row("rule", e.Rule)
	if e.Allowed && !*e.Present {
		row("at", e.At+" (nothing is there)")
	} else {
		row("at", e.At)
	}
	row("reason", e.Reason)
	if e.Warning != "" {
		row("warning", e.Warning)
	}
}
