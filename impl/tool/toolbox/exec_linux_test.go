package toolbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

// With "dial NETWORK ADDRESS" the test binary is a client of the tests' own servers.
func init() {
	if len(os.Args) == 4 && os.Args[1] == "dial" {
		_, err := net.Dial(os.Args[2], os.Args[3])
		fmt.Print("connected: ", err == nil)
		os.Exit(0)
	}
}

type shell struct {
	*tool.Pipeline
	t    *testing.T
	root string
}

type ran struct {
	Stdout, Stderr string
	ExitCode       int `json:"exit_code"`
	Truncated      bool
	StdoutBytes    int      `json:"stdout_bytes"`
	Created        []string `json:"created_reserved"`
	Notes          []string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openShell(t *testing.T, root string, options toolbox.Options) shell {
	t.Helper()
	if !options.NoSandbox {
		testenv.Tool(t, "bwrap")
	}
	options.Trust, options.Commands = []tool.Risk{tool.Execute}, []string{"sh", "no-such-program"}
	box, err := toolbox.Open(root, options)
	check(t, err)
	t.Cleanup(func() { check(t, box.Close()) })
	pipeline, err := box.Start()
	check(t, err)
	return shell{pipeline, t, root}
}

func (s shell) call(ctx context.Context, args string) (out ran, err error) {
	result, err := s.Call(ctx, tool.Request{Tool: "exec", Args: []byte(args)})
	if failure, ok := errors.AsType[*tool.Failure](err); ok {
		result = failure.Output
	}
	if result != nil {
		check(s.t, json.Unmarshal(result, &out))
	}
	return out, err
}

func scriptArgs(script string, timeoutMS int) string {
	args, _ := json.Marshal(map[string]any{"command": "sh", "args": []string{"-c", script}, "timeout_ms": timeoutMS})
	return string(args)
}

func (s shell) run(script string) ran {
	s.t.Helper()
	out, err := s.call(s.t.Context(), scriptArgs(script, 30_000))
	check(s.t, err)
	return out
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, "git"), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

func bothWays(t *testing.T, test func(*testing.T, toolbox.Options)) {
	t.Run("sandbox", func(t *testing.T) { test(t, toolbox.Options{}) })
	t.Run("unconfined", func(t *testing.T) { test(t, toolbox.Options{NoSandbox: true}) })
}

func TestExecAnswers(t *testing.T) {
	t.Setenv("TOOLBOX_TEST_TOKEN", "leaked")
	bothWays(t, func(t *testing.T, options toolbox.Options) {
		s := openShell(t, testtree.Make(t, "sub/", "file", ".toolgate/policy.toml = exec.max_output_bytes = 4"), options)
		for script, want := range map[string]string{
			`cat; printf "a$TOOLBOX_TEST_TOKEN"; printf b >&2; exit 3`: "a|b|3|false|0",
			`printf ab語c`:                          "ab||0|true|6",
			`yes | head -c 1000000; printf no >&2`: "y\n|no|0|true|1000000",
			`kill -9 $$`:                           "||137|false|0",
		} {
			out := s.run(script)
			if got := fmt.Sprint(out.Stdout, "|", out.Stderr, "|", out.ExitCode, "|", out.Truncated, "|", out.StdoutBytes); got != want {
				t.Errorf("%s: got %q, want %q", script, got, want)
			}
		}
		if out, err := s.call(t.Context(), `{"command":"sh","args":["-c","printf %s \"$0\"; ls ../file >/dev/null","$* *"],"cwd":"./sub/"}`); err != nil || out.Stdout != "$* *" || out.ExitCode != 0 {
			t.Errorf("%+v, %v", out, err)
		}
		for args, code := range map[string]fault.Code{
			`{"command":"ls"}`:                    fault.GateDenied,
			`{"command":"./sh"}`:                  fault.GateDenied,
			`{"command":"sh -c true"}`:            fault.GateDenied,
			`{"command":"sh","cwd":".toolgate"}`:  fault.GateDenied,
			`{"command":"sh","cwd":"file"}`:       fault.PathNotFound,
			`{"command":"sh","timeout_ms":30001}`: fault.InvalidArgs,
			`{"command":"sh","args":["\u0000"]}`:  fault.InvalidArgs,
			`{"command":"no-such-program"}`:       fault.ToolUnavailable,
		} {
			if _, err := s.call(t.Context(), args); !errors.Is(err, code) {
				t.Errorf("%s: %v", args, err)
			}
		}
		label := map[bool]string{false: `"sandbox":"bubblewrap"`, true: `"sandbox":"none"`}[options.NoSandbox]
		if text, _ := os.ReadFile(filepath.Join(s.root, ".toolgate/ledger/ledger-00000000000000000000.jsonl")); !strings.Contains(string(text), label) {
			t.Errorf("the ledger lacks %s", label)
		}
	})
}

func TestExecLeavesNoSurvivor(t *testing.T) {
	// The child keeps the pipes open, and holds a lock for as long as it lives.
	const child = `echo so far; flock alive -c 'touch started; sleep 600' & until [ -e started ]; do sleep 0.01; done; `
	bothWays(t, func(t *testing.T, options toolbox.Options) {
		for _, ending := range []error{nil, fault.Timeout, fault.Cancelled} {
			s := openShell(t, t.TempDir(), options)
			started := func() bool { _, err := os.Stat(filepath.Join(s.root, "started")); return err == nil }
			ctx, cancel := context.WithCancel(t.Context())
			var out ran
			var err error
			switch {
			case ending == nil:
				out, err = s.call(ctx, scriptArgs(child, 30_000))
			case errors.Is(ending, fault.Timeout):
				for ms := 200; ms < 30_000 && !started(); ms *= 4 {
					out, err = s.call(ctx, scriptArgs(child+"wait", ms))
				}
			default:
				go func() {
					for ctx.Err() == nil && !started() {
						time.Sleep(time.Millisecond)
					}
					cancel()
				}()
				out, err = s.call(ctx, scriptArgs(child+"wait", 30_000))
			}
			cancel()
			alive := flock.New(filepath.Join(s.root, "alive"))
			patience, stop := context.WithTimeout(t.Context(), 10*time.Second)
			free, _ := alive.TryLockContext(patience, time.Millisecond)
			stop()
			alive.Close()
			if !errors.Is(err, ending) || out.Stdout != "so far\n" || !free {
				t.Errorf("want %v: got %+v, %v; the child is dead: %v", ending, out, err, free)
			}
		}
	})
}

func TestSandboxThatCannotStartRefuses(t *testing.T) {
	root := testtree.Make(t, "bin/")
	s := openShell(t, root, toolbox.Options{})
	broken := t.TempDir()
	check(t, os.WriteFile(filepath.Join(broken, "bwrap"), []byte("#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1\n"), 0o755))
	check(t, os.WriteFile(filepath.Join(root, "bin", "bwrap"), []byte("#!/bin/sh\n"), 0o755))
	for path, why := range map[string]string{t.TempDir(): "not installed", filepath.Join(root, "bin"): "not installed", broken: "no namespaces"} {
		t.Setenv("PATH", path)
		_, err := s.call(t.Context(), scriptArgs("true", 30_000))
		if !errors.Is(err, fault.ToolUnavailable) || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), "--no-sandbox") {
			t.Errorf("PATH=%s: %v", path, err)
		}
	}
}
