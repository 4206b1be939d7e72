package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func findBwrap(root string) (string, error) {
	if runtime.GOOS != "linux" {
		return "", cannotStart("it needs Linux, and this is "+runtime.GOOS, "ask the workspace's owner to run the command"+orNoSandbox)
	}
	path, found := lookOutside("bwrap", root)
	if !found {
		return "", cannotStart("bubblewrap (bwrap) is not installed", "ask the workspace's owner to install it"+orNoSandbox)
	}
	return path, nil
}

// lookOutside finds a program on PATH, but not one that a command could have written.
func lookOutside(name, root string) (string, bool) {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) && !passesThrough(path, root) {
			return path, true
		}
	}
	return "", false
}

// confine runs a command under bubblewrap with the given options.
func confine(ctx context.Context, bwrap string, options []string, command Command) (Result, error) {
	// The environment goes in as options, so that it cannot steer bwrap itself.
	var all []string
	for _, variable := range command.Env {
		name, value, _ := strings.Cut(variable, "=")
		all = append(all, "--setenv", name, value)
	}
	all = slices.Concat(all, options, []string{"--chdir", command.Dir, "--json-status-fd", "4"})

	optionsOut, optionsIn, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer optionsOut.Close()
	go func() {
		defer optionsIn.Close()
		_, _ = io.WriteString(optionsIn, strings.Join(all, "\x00")+"\x00") // fails only if bwrap is gone
	}()
	statusOut, statusIn, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer statusOut.Close()
	watched := watch(statusOut)

	cmd := exec.Command(bwrap, slices.Concat([]string{"--args", "3", "--"}, command.Words)...)
	cmd.Env, cmd.ExtraFiles = []string{}, []*os.File{optionsOut, statusIn}
	complaint := NewCapture(1024)
	command.Stderr = io.MultiWriter(command.Stderr, complaint)
	var status status
	result, err := supervise(ctx, cmd, command, func() {
		statusIn.Close()
		status = <-watched
		status.endNamespace()
	})
	if err != nil {
		statusIn.Close()
		return Result{}, err
	}
	if status.exitCode == nil && result.Stopped == nil {
		return Result{}, startFailure(command.Words[0], strings.TrimSpace(complaint.String()))
	}
	return result, nil
}

func startFailure(program, complaint string) error {
	if _, why, found := strings.Cut(complaint, "execvp "); found {
		return fault.New(fault.ToolUnavailable, "start "+program, "in the sandbox, "+why,
			"if it is installed outside the system's folders, ask the workspace's owner to add its folder to exec.readable in the policy")
	}
	return cannotStart(cmp.Or(complaint, "bwrap ended without a word"),
		"ask the workspace's owner to check that unprivileged user namespaces are allowed"+orNoSandbox)
}

// status is what bubblewrap reports. It gives an exit code only if the command started.
type status struct {
	init     *os.Process // process 1 of the sandbox
	exitCode *int
}

func watch(reports io.Reader) <-chan status {
	done := make(chan status, 1)
	go func() {
		var s status
		for decoder := json.NewDecoder(reports); ; {
			var report struct {
				Child    int  `json:"child-pid"`
				ExitCode *int `json:"exit-code"`
			}
			if decoder.Decode(&report) != nil {
				done <- s
				return
			}
			if s.exitCode = cmp.Or(report.ExitCode, s.exitCode); report.Child > 0 {
				s.init, _ = os.FindProcess(report.Child) // a handle, so the number cannot be reused under it
			}
		}
	}()
	return done
}

// endNamespace kills the sandbox's process 1, and waits until it is a zombie or
// gone, which the kernel allows only after it has killed every other process.
func (s status) endNamespace() {
	if s.init == nil {
		return
	}
	defer s.init.Release() //nolint:errcheck // it only closes the handle
	for deadline := time.Now().Add(time.Second); s.init.Kill() == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.init.Pid))
		if err != nil || bytes.Contains(stat, []byte(") Z ")) {
			return
		}
	}
}
