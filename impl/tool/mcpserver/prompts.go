package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkrelay/checkrelay/impl/tool"
)

const (
	// From this revision on a server may not send requests. It answers with a
	// question instead, and the client calls again with the reply.
	questionsRevision = "2026-07-28"
	questionName      = "approval"

	// maxPromptBytes is more than a dialog can show. A longer prompt is not cut,
	// which would hide what is approved, but left to the other ways to approve.
	maxPromptBytes = 64 << 10
)

// prompts puts approvals before a person through the host.
type prompts struct {
	timeout time.Duration

	mu    sync.Mutex
	asked map[string]question // by the approval's id
}

// A question is a prompt that awaits its reply. The SDK checks nothing of a
// reply, so one counts only with the secret that went out with the prompt.
type question struct {
	secret  string
	expires time.Time
}

// ask returns the person's reply, or else the result that will get one.
func (p *prompts) ask(ctx context.Context, request *mcp.CallToolRequest, approval tool.Approval) (tool.Reply, *mcp.CallToolResult) {
	prompt := &mcp.ElicitParams{Mode: "form", Message: approval.Prompt(), RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	switch {
	case p.timeout <= 0 || !showsForms(request.ClientCapabilities()) || len(prompt.Message) > maxPromptBytes:
		return tool.Unanswered, nil
	case request.ProtocolVersion() < questionsRevision:
		ctx, cancel := context.WithTimeout(ctx, p.timeout)
		defer cancel()
		answer, _ := request.Session.Elicit(ctx, prompt) // a failure is no answer
		return replyOf(answer), nil
	case p.redeem(approval.ID, request.Params.RequestState):
		answer, _ := request.Params.InputResponses[questionName].(*mcp.ElicitResult)
		return replyOf(answer), nil
	}
	return tool.Unanswered, &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionName: prompt}, RequestState: p.issue(approval)}
}

func showsForms(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func replyOf(answer *mcp.ElicitResult) tool.Reply {
	switch {
	case answer != nil && answer.Action == "accept":
		return tool.Accepted
	case answer != nil && answer.Action == "decline":
		return tool.Declined
	}
	return tool.Unanswered
}

func (p *prompts) issue(approval tool.Approval) (secret string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.asked == nil {
		p.asked = make(map[string]question)
	}
	maps.DeleteFunc(p.asked, func(_ string, q question) bool { return time.Now().After(q.expires) })
	if _, open := p.asked[approval.ID]; !open {
		p.asked[approval.ID] = question{rand.Text(), approval.Expires}
	}
	return p.asked[approval.ID].secret
}

// redeem reports, once, whether secret went out with the prompt for that approval.
func (p *prompts) redeem(id, secret string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	q, open := p.asked[id]
	if !open || q.secret != secret {
		return false
	}
	delete(p.asked, id)
	return true
}
