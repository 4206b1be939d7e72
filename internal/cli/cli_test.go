package cli

import (
	"errors"
	"io"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestExitStatus(t *testing.T) {
	for _, c := range []struct {
		args     string
		result   error
		status   int
		reported string
	}{
		{"group leaf", nil, 0, ""},
		{"group leaf", errors.New("broke"), 1, "broke"},
		{"group leaf", Usagef("bad %d", 7), 2, "bad 7"},
		{"group leaf", Status(3), 3, ""},
		{"group leaf extra", nil, 2, "extra"},
		{"group leaf --nope", nil, 2, "--nope"},
		{"group laef", nil, 2, "did you mean leaf"},
		{"group", nil, 2, ""},
		{"--version", nil, 0, ""},
	} {
		root, group := &cobra.Command{Use: "root"}, &cobra.Command{Use: "group"}
		group.AddCommand(&cobra.Command{Use: "leaf", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return c.result }})
		root.AddCommand(group)
		root.SetArgs(strings.Fields(c.args))
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		reported := ""
		status := Execute(t.Context(), root, func(_ *cobra.Command, err error, _ Status) { reported = err.Error() })
		if status != c.status || !strings.Contains(reported, c.reported) || (reported == "") != (c.reported == "") {
			t.Errorf("%s: status %d, reported %q; want %d, %q", c.args, status, reported, c.status, c.reported)
		}
	}
}

func TestVersionNamesTheCommit(t *testing.T) {
	got := describe(&debug.BuildInfo{
		Main:     debug.Module{Version: "v1.2.3"},
		Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "abc"}, {Key: "vcs.modified", Value: "true"}},
	})
	if want := "v1.2.3 (commit abc, modified)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
