package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/checkrelay/checkrelay/internal/visible"
)

// enclosingWorkspace returns the workspace that the person may have meant, as git
// would take it: the nearest above the current folder, if that is none itself
// and there is no --root. Otherwise it returns "".
func enclosingWorkspace(cmd *cobra.Command) string {
	dir, err := os.Getwd()
	if err != nil || cmd.Flags().Changed("root") || isWorkspace(dir) {
		return ""
	}
	for dir != filepath.Dir(dir) {
		if dir = filepath.Dir(dir); isWorkspace(dir) {
			return dir
		}
	}
	return ""
}

// isWorkspace looks past the .toolgate folder, since an area has one too.
func isWorkspace(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".toolgate", "policy.toml"))
	used, _ := ledger.HasSegments(filepath.Join(dir, ".toolgate", "ledger"))
	return err == nil || used
}

// warnIfEnclosed is for the commands that apply a policy.
func warnIfEnclosed(cmd *cobra.Command) {
	if outer := enclosingWorkspace(cmd); outer != "" {
		cmd.PrintErrf("toolgate: the workspace is the current folder, so the policy and rules of %s do not apply; see --root\n", visible.Line(outer))
	}
}

// withWaiting is withBox for the commands that show what waits for a person.
// In the wrong folder they would find nothing, and leave a workspace behind.
func (a *app) withWaiting(cmd *cobra.Command, options toolbox.Options, work func(*toolbox.Box) error) error {
	if outer := enclosingWorkspace(cmd); outer != "" {
		return fault.New(fault.PathNotFound, "open workspace", fmt.Sprintf("the current folder is not a workspace, but is inside %q", outer),
			"run the command there, or name the workspace with --root")
	}
	return a.withBox(options, work)
}
