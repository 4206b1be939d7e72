// Package sandbox runs a command so that it is no way around the gate.
//
// Before each command it surveys the workspace, and has bubblewrap build a view
// of the machine in which what the gate protects is masked.
package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/tool"
)

// A Command is a program to run, with no shell and an empty standard input.
type Command struct {
	Words          []string // the program and its arguments
	Dir            string   // a native path
	Env            []string
	Timeout        time.Duration
	Stdout, Stderr io.Writer
}

// A Result is how a command ended.
type Result struct {
	ExitCode int      // 128 plus the number of the signal, if one ended it
	Stopped  error    // the context's error, if the command was ended early
	Created  []string // reserved places that were not there before
	Notes    []string // what the caller should know of the sandbox
}

// A Sandbox confines commands to one workspace.
type Sandbox struct {
	Workspace           *gate.Workspace
	Write               tool.Domain
	Readable            []string // more places to show; may start with ~ or $VARIABLE
	AllowTrackedSecrets bool
	Lock                string // a file, out of any tool's reach
	Cache               string // a folder, out of any tool's reach, that commands keep between them
}

// Check fails if the sandbox is sure not to start.
func (s *Sandbox) Check() error {
	_, err := findBwrap(s.Workspace.Root())
	return err
}

// Run runs a command. When it returns, nothing that the command started is alive.
func (s *Sandbox) Run(ctx context.Context, command Command) (Result, error) {
	bwrap, err := findBwrap(s.Workspace.Root())
	if err != nil {
		return Result{}, err
	}
	// One command at a time: another could swap in a link between the survey and
	// the mounts, and so have a folder from outside mounted inside.
	lock := flock.New(s.Lock)
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return Result{}, fmt.Errorf("waiting for an earlier command: %w", err)
	}
	before, err := s.survey(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := os.MkdirAll(s.Cache, 0o700); err != nil {
		return Result{}, err
	}
	if info, err := os.Lstat(s.Cache); err != nil || !info.IsDir() {
		return Result{}, cannotStart("its cache is a link, which could lead anywhere", "ask the workspace's owner to remove .toolgate/cache")
	}
	machine := s.machine()
	notes := s.judgeRepositories(ctx, bwrap, machine, before, command.Env)
	options, err := s.options(machine, before)
	if err != nil {
		return Result{}, err
	}
	result, err := confine(ctx, bwrap, options, command)
	if err != nil {
		return Result{}, err
	}
	result.Notes = notes
	// Even a cancelled command may have left something behind.
	after, _ := s.survey(context.WithoutCancel(ctx))
	for _, path := range after.reserved {
		if _, old := slices.BinarySearch(before.reserved, path); !old {
			result.Created = append(result.Created, path)
		}
	}
	return result, nil
}

func (s *Sandbox) native(path string) string {
	return filepath.Join(s.Workspace.Root(), filepath.FromSlash(path))
}

func cannotStart(why, recovery string) error {
	return fault.New(fault.ToolUnavailable, "start the sandbox", why, recovery)
}

const orNoSandbox = ", or to start toolgate with --no-sandbox, which leaves commands unconfined"
