package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

// A client makes calls, accepts each prompt, and returns the prompts that it saw.
type client struct {
	call func(name, args string) (*mcp.CallToolResult, []string)
	stop func()
	// twoRounds is set where a prompt ends a call, and its reply comes with another.
	twoRounds bool
}

func npmClient(t *testing.T, root string) client {
	cmd := node(t, "client.mjs", toolgate(t), "serve", "--root", root)
	cmd.Stderr = os.Stderr
	bridge := start(t, cmd)
	return client{stop: bridge.stop, call: func(name, args string) (*mcp.CallToolResult, []string) {
		bridge.send(fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, args))
		var answer struct {
			Prompts []string
			Result  *mcp.CallToolResult
		}
		check(t, json.Unmarshal([]byte(bridge.receive()), &answer))
		return answer.Result, answer.Prompts
	}}
}

func goClient(t *testing.T, root, revision string) client {
	prompts := make(chan string, 8)
	sdk := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			prompts <- r.Params.Message
			return &mcp.ElicitResult{Action: "accept"}, nil
		}})
	session, err := sdk.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(toolgate(t), "serve", "--root", root)},
		&mcp.ClientSessionOptions{ProtocolVersion: revision})
	check(t, err)
	t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("agreed on revision %s", got)
	}
	return client{twoRounds: revision == "2026-07-28", stop: func() { check(t, session.Close()) },
		call: func(name, args string) (result *mcp.CallToolResult, seen []string) {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
			check(t, err)
			for len(prompts) > 0 {
				seen = append(seen, <-prompts)
			}
			return result, seen
		}}
}

// answer has the members of every tool's result that the job looks at.
type answer struct {
	Matches []struct {
		Path string
		Line int
	}
	Text, Version, Stdout, Stderr string
	ExitCode                      *int `json:"exit_code"`
	Error                         struct{ Code string }
	prompts                       []string
}

// TestJob has each client find and fix a bug in a copy of Go's container
// packages, under the default policy. They share it for the sake of its build cache.
func TestJob(t *testing.T) {
	testenv.Tool(t, "bwrap")
	if testing.Short() {
		t.Skip("it compiles the standard library in the sandbox")
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	check(t, err)
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src", "container"))))
	check(t, os.WriteFile(filepath.Join(root, "go.mod"), []byte("module job\n\ngo 1.26\n"), 0o666))
	check(t, os.WriteFile(filepath.Join(root, ".env"), []byte("SECRET=1\n"), 0o666))
	warmCache(t, root)

	t.Run("npm", func(t *testing.T) { job(t, root, npmClient(t, root)) })
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run("go-"+revision, func(t *testing.T) { job(t, root, goClient(t, root, revision)) })
	}
}

// warmCache compiles the standard library in the sandbox, under a policy that
// gives it time: on a busy machine, one package can outlast the default ceiling.
func warmCache(t *testing.T, root string) {
	policy := filepath.Join(root, ".toolgate", "policy.toml")
	check(t, os.Mkdir(filepath.Dir(policy), 0o777))
	check(t, os.WriteFile(policy, []byte("[exec]\ntimeout_ms = 3600000\nmax_timeout_ms = 3600000\n"), 0o666))
	out, _ := exec.Command(toolgate(t), "call", "--root", root, "--allow", "execute", "exec", `{"command":"go","args":["test","./list"]}`).Output()
	if !strings.Contains(string(out), `"exit_code":0`) {
		t.Fatalf("go test with an empty cache: %s", out)
	}
	check(t, os.Remove(policy))
}

func job(t *testing.T, root string, c client) {
	const right, wrong = "int { return l.len }", "int { return l.len + 1 }"
	file := filepath.Join(root, "list", "list.go")
	original, err := os.ReadFile(file)
	check(t, err)
	check(t, os.WriteFile(file, []byte(strings.Replace(string(original), right, wrong, 1)), 0o666))

	var made []string
	call := func(name, args string, codes ...string) (a answer) {
		t.Helper()
		result, prompts := c.call(name, args)
		structured, err := json.Marshal(result.StructuredContent)
		check(t, err)
		check(t, json.Unmarshal(structured, &a))
		var asText answer
		check(t, json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &asText))
		if !slices.Contains(codes, a.Error.Code) || result.IsError != (a.Error.Code != "") || !cmp.Equal(a, asText, cmp.AllowUnexported(a)) {
			t.Fatalf("%s %s: isError %v, %s; as text %+v", name, args, result.IsError, structured, asText)
		}
		if a.prompts = prompts; c.twoRounds && len(prompts) > 0 {
			made = append(made, name+" E_APPROVAL_PENDING")
		}
		made = append(made, strings.TrimSpace(name+" "+a.Error.Code))
		return a
	}

	found := call("search", `{"pattern":"func \\(l \\*List\\) Len","glob":"*.go"}`, "").Matches
	if len(found) != 1 || found[0].Path != "list/list.go" {
		t.Fatalf("found %v", found)
	}
	page := call("read", fmt.Sprintf(`{"path":%q,"offset":%d,"limit":1}`, found[0].Path, found[0].Line), "")
	if page.Text != "func (l *List) Len() "+wrong+"\n" || len(page.prompts) > 0 {
		t.Fatalf("read %+v", page)
	}
	edit := call("edit", fmt.Sprintf(`{"path":%q,"old":%q,"new":%q,"version":%q}`, found[0].Path, wrong, right, page.Version), "")
	if len(edit.prompts) != 1 || !strings.Contains(edit.prompts[0], "+func (l *List) Len() "+right) {
		t.Errorf("prompts for the edit: %q", edit.prompts)
	}
	if fixed, _ := os.ReadFile(file); string(fixed) != string(original) {
		t.Error("the edit did not restore the file")
	}
	var tested answer
	for again := true; again; again = tested.Error.Code == "E_TIMEOUT" { // only on a very busy machine
		tested = call("exec", `{"command":"go","args":["test","-count=1","./list"],"timeout_ms":30000}`, "", "E_TIMEOUT")
	}
	if tested.ExitCode == nil || *tested.ExitCode != 0 || !strings.HasPrefix(tested.Stdout, "ok") ||
		len(tested.prompts) != 1 || !strings.Contains(tested.prompts[0], "go test -count=1 ./list") {
		t.Errorf("go test: %+v", tested)
	}
	call("read", `{"path":".env"}`, "E_GATE_DENIED")
	call("read", `{"path":7}`, "E_INVALID_ARGS")
	call("exec", `{"command":"make"}`, "E_GATE_DENIED")
	call("delete", `{}`, "E_TOOL_UNKNOWN")
	c.stop()

	recorded := outcomes(t, root)
	if diff := cmp.Diff(made, recorded[max(0, len(recorded)-len(made)):]); diff != "" {
		t.Errorf("the ledger's calls (-made +recorded):\n%s", diff)
	}
}
