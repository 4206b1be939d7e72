package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/mcpserver"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

const (
	older, newer = "2025-11-25", "2026-07-28"
	create       = `{"path":"a.txt","old":"","new":"hello\n"}`
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, tools ...*tool.Tool) (*toolbox.Box, *tool.Pipeline) {
	box, err := toolbox.Open(t.TempDir(), toolbox.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, box.Close()) })
	pipeline, err := box.Start(tools...)
	check(t, err)
	return box, pipeline
}

type host struct {
	*mcp.ClientSession
	t   *testing.T
	box *toolbox.Box
}

func connect(t *testing.T, revision string, timeout time.Duration, options *mcp.ClientOptions, tools ...*tool.Tool) host {
	box, pipeline := open(t, tools...)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() {
		done <- mcpserver.Serve(t.Context(), pipeline, serverIn, serverOut, mcpserver.Options{Name: "test", PromptTimeout: timeout})
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "host"}, options).Connect(t.Context(),
		&mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	check(t, err)
	t.Cleanup(func() {
		check(t, <-done)
		serverOut.Close()
		session.Close()
	})
	return host{session, t, box}
}

// edit returns the result, and the code and approval of its error.
func (h host) edit(params mcp.CallToolParams) (result *mcp.CallToolResult, code, approval string) {
	h.t.Helper()
	if params.Name = "edit"; params.Arguments == nil {
		params.Arguments = json.RawMessage(create)
	}
	result, err := h.CallTool(h.t.Context(), &params)
	check(h.t, err)
	var body struct {
		Error struct{ Code, Approval string }
	}
	if result.IsError {
		check(h.t, json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &body))
	}
	return result, body.Error.Code, body.Error.Approval
}

func (h host) written() bool {
	_, err := os.Stat(filepath.Join(h.box.Workspace.Root(), "a.txt"))
	return err == nil
}

func answering(action string) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		if action == "hang" {
			<-ctx.Done()
		}
		return &mcp.ElicitResult{Action: action}, ctx.Err()
	}}
}

func TestSecondWayToApprove(t *testing.T) {
	for _, c := range []struct {
		revision string
		timeout  time.Duration
		options  *mcp.ClientOptions
		code     string
	}{
		{older, time.Minute, nil, "E_APPROVAL_PENDING"},
		{newer, time.Minute, nil, "E_APPROVAL_PENDING"},
		{older, time.Minute, answering("cancel"), "E_APPROVAL_PENDING"},
		{newer, time.Minute, answering("cancel"), "E_APPROVAL_PENDING"},
		{older, time.Minute, answering("decline"), "E_APPROVAL_DENIED"},
		{newer, time.Minute, answering("decline"), "E_APPROVAL_DENIED"},
		{older, 20 * time.Millisecond, answering("hang"), "E_APPROVAL_PENDING"},
		{newer, 0, answering("hang"), "E_APPROVAL_PENDING"},
	} {
		h := connect(t, c.revision, c.timeout, c.options)
		_, code, approval := h.edit(mcp.CallToolParams{})
		if code != c.code || h.written() {
			t.Fatalf("%+v: %q; written: %v", c, code, h.written())
		}
		check(t, h.box.Approvals.Allow(approval, "test"))
		if _, code, _ := h.edit(mcp.CallToolParams{}); code != "" || !h.written() {
			t.Errorf("%+v, once allowed: %q", c, code)
		}
	}
}

func TestAcceptCountsOnlyForItsPrompt(t *testing.T) {
	accept := mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}}
	for _, h := range []host{connect(t, older, time.Minute, answering("cancel")), connect(t, newer, time.Minute, nil)} {
		_, _, id := h.edit(mcp.CallToolParams{InputResponses: accept})
		if h.edit(mcp.CallToolParams{InputResponses: accept, RequestState: id}); h.written() {
			t.Fatal("an accept that no prompt asked for approved the edit")
		}
	}

	options := answering("cancel")
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	h := connect(t, newer, time.Minute, options)
	asked, _, _ := h.edit(mcp.CallToolParams{InputResponses: accept})
	pending, err := h.box.Approvals.Pending()
	check(t, err)
	reply := mcp.CallToolParams{InputResponses: accept, RequestState: asked.RequestState}
	for why, params := range map[string]mcp.CallToolParams{
		"no state":          {InputResponses: accept},
		"the approval's id": {InputResponses: accept, RequestState: pending[0].ID},
		"another call's":    {InputResponses: accept, RequestState: asked.RequestState, Arguments: json.RawMessage(strings.Replace(create, "hello", "bye", 1))},
	} {
		if result, _, _ := h.edit(params); !result.NeedsInput() || h.written() {
			t.Fatalf("an accept with %s approved the edit", why)
		}
	}
	if h.edit(reply); !h.written() {
		t.Fatal("the true reply approved nothing")
	}
	check(t, os.Remove(filepath.Join(h.box.Workspace.Root(), "a.txt")))
	if h.edit(reply); h.written() {
		t.Error("a reply was good twice")
	}
}

func TestAnnotations(t *testing.T) {
	list, err := connect(t, newer, 0, nil).ListTools(t.Context(), nil)
	check(t, err)
	got := map[string]string{}
	for _, each := range list.Tools {
		got[each.Name] = fmt.Sprint(each.Annotations.ReadOnlyHint, *each.Annotations.DestructiveHint)
	}
	if got["read"] != "true false" || got["search"] != "true false" || got["edit"] != "false true" || got["exec"] != "false true" {
		t.Errorf("read-only and destructive: %v", got)
	}
}

func TestCancellationReachesTheTool(t *testing.T) {
	for _, revision := range []string{older, newer} {
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		wait := tool.New(tool.Spec{Name: "test:wait", Description: "Wait.", Risk: tool.Read}, func(ctx context.Context, _ tool.Context, _ struct{}) (int, error) {
			cancel()
			<-ctx.Done()
			ended <- ctx.Err()
			return 0, ctx.Err()
		})
		_, _ = connect(t, revision, 0, nil, wait).CallTool(ctx, &mcp.CallToolParams{Name: "test:wait"})
		if err := <-ended; err != context.Canceled { //nolint:errorlint // it is the context's own
			t.Errorf("%s: %v", revision, err)
		}
	}
}

func TestBadLinesLoseNothing(t *testing.T) {
	box, pipeline := open(t)
	call := func(id int, args string) string {
		return fmt.Sprintf(`{"method":"tools/call","params":{"name":"read","arguments":%s},"jsonrpc":"2.0","id":%d}`, args, id)
	}
	in := strings.Join([]string{
		"\uFEFF" + `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"a","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		"",
		`{"jsonrpc":`,
		`{"id":1}`,
		call(2, `{"path":`+strings.Repeat(`["\"]",`, 100_000)+"0"+strings.Repeat("]", 100_000)+`}`),
		call(3, `{"path":"`+strings.Repeat("a", 2<<20)+`"}`),
		strings.Repeat("x", 65<<20),
		call(4, `"text"`),
		call(5, `{"path":"."}`),
	}, "\r\n")
	var out strings.Builder
	check(t, mcpserver.Serve(t.Context(), pipeline, strings.NewReader(in), &out, mcpserver.Options{Name: "test"}))

	answers := map[string]string{}
	for line := range strings.Lines(out.String()) {
		var answer struct{ ID json.RawMessage }
		check(t, json.Unmarshal([]byte(line), &answer))
		answers[string(answer.ID)] += line
	}
	for _, want := range [][2]string{{"null", "-32700"}, {"null", "over the limit"}, {"1", "-32600"},
		{"2", "nest more than 64"}, {"3", "over the limit"}, {"4", "not a JSON object"}, {"5", `"structuredContent":{"path"`}} {
		if !strings.Contains(answers[want[0]], want[1]) {
			t.Errorf("id %s: got %q, want %q", want[0], answers[want[0]], want[1])
		}
	}
	if report, err := ledger.Audit(filepath.Join(box.Workspace.Root(), ".toolgate", "ledger")); err != nil || report.Lines != 8 {
		t.Errorf("the ledger: %+v, %v", report, err)
	}
}
