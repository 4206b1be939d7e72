// Package mcpserver serves a pipeline's tools over the Model Context Protocol.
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

type server struct {
	pipeline *tool.Pipeline
	prompts  prompts
	lifetime context.Context
}

// Serve speaks MCP as lines of JSON, until in ends or ctx does. It then cancels
// the calls that are still running, and returns once they are recorded.
func Serve(ctx context.Context, pipeline *tool.Pipeline, in io.Reader, out io.Writer, options Options) error {
	s := &server{pipeline: pipeline, prompts: prompts{timeout: options.PromptTimeout}, lifetime: ctx}
	sdk := mcp.NewServer(&mcp.Implementation{Name: options.Name, Version: options.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, spec := range pipeline.Tools() {
		sdk.AddTool(describe(spec), s.call)
	}
	// The SDK would answer a call of an unknown tool itself, and keep it out of the ledger.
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

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()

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
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(result)}}, StructuredContent: result, IsError: failed}, nil
}
