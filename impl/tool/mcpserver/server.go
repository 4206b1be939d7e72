// Package mcpserver serves a pipeline's tools over the Model Context Protocol.
//
// # Evidence
//
// Every call goes through the pipeline, and package tool says what is proved of
// that. The server is only tested, against the Go and TypeScript SDKs' clients. It
// assumes that the host reports a person's reply truly.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkrelay/checkrelay/impl/tool"
)

// Options describe a server.
type Options struct {
	Name, Version string
	// PromptTimeout is how long a call waits for the host to answer a prompt,
	// before it fails with E_APPROVAL_PENDING. If zero, the host is never asked.
	PromptTimeout time.Duration
}

const instructions = `These tools work inside one workspace. Give paths from its root. ` +
	`An error has a code and a recovery that says what to do next. ` +
	`On E_APPROVAL_PENDING, give the person the approval's id, wait until they have allowed it, and make exactly the same call again.`

// maxRunning bounds the files and memory that calls hold. Further calls wait their turn.
const maxRunning = 64

type server struct {
	running  chan struct{}
	pipeline *tool.Pipeline
	prompts  prompts
	lifetime context.Context
}

// Serve speaks MCP as lines of JSON, until in ends or ctx does. It then cancels
// the calls that are still running, and returns once they are recorded.
func Serve(ctx context.Context, pipeline *tool.Pipeline, in io.Reader, out io.Writer, options Options) error {
	s := &server{pipeline: pipeline, prompts: prompts{timeout: options.PromptTimeout}, lifetime: ctx, running: make(chan struct{}, maxRunning)}
	sdk := mcp.NewServer(&mcp.Implementation{Name: options.Name, Version: options.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, spec := range pipeline.Tools() {
		sdk.AddTool(describe(spec), nil) // only for the list
	}
	// Every call is taken here: the SDK would answer one for an unknown tool itself,
	// and keep it out of the ledger.
	sdk.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
				return s.call(ctx, call)
			}
			return next(ctx, method, request)
		}
	})
	if err := sdk.Run(ctx, newLines(in, out)); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func describe(spec tool.Spec) *mcp.Tool {
	effect := spec.Profile.SideEffect
	return &mcp.Tool{Name: spec.Name, Description: spec.Description, InputSchema: spec.Schema, Annotations: &mcp.ToolAnnotations{
		ReadOnlyHint:    effect == tool.NoEffect,
		IdempotentHint:  effect != tool.Destructive,
		DestructiveHint: new(effect == tool.Destructive),
		OpenWorldHint:   new(spec.Risk == tool.Network || spec.Risk == tool.Execute),
	}}
}

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (mcp.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done(): // the pipeline will only record it
	}

	var question *mcp.CallToolResult
	result, err := s.pipeline.Call(ctx, tool.Request{Tool: request.Params.Name, Args: request.Params.Arguments,
		Ask: func(ctx context.Context, approval tool.Approval) (reply tool.Reply) {
			reply, question = s.prompts.ask(ctx, request, approval)
			return reply
		}})
	failure, failed := errors.AsType[*tool.Failure](err)
	if failed && failure.Approval != "" && question != nil {
		return question, nil
	}
	if failed {
		text, err := failure.MarshalJSON()
		if err != nil {
			return nil, err
		}
		result = json.RawMessage(`{"error":` + string(text) + `}`)
	}
	a := &answer{Content: []textContent{{"text", string(result)}}, Structured: result, IsError: failed}
	if request.ProtocolVersion() >= questionsRevision {
		a.Type = "complete"
	}
	return a, nil
}

// An answer is a finished [mcp.CallToolResult]. That type's nested marshalers
// scan the content several times, which costs more than reading a file does.
type answer struct {
	mcp.ResultBase
	Type       string          `json:"resultType,omitempty"`
	Content    []textContent   `json:"content"`
	Structured json.RawMessage `json:"structuredContent"`
	IsError    bool            `json:"isError,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}
