package tool

import (
	"fmt"
	"slices"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool/core"
	"github.com/checkrelay/checkrelay/impl/tool/internal/redact"
)

const (
	recordedTextBytes = 2 << 10  // of one string in the arguments
	recordedArgsBytes = 64 << 10 // of all the arguments, beyond which each is summed up
	summaryBytes      = 160      // of the output
)

type calledRecord struct {
	ID            string            `json:"id"`
	Name          ledger.Text       `json:"name"`
	Args          any               `json:"args"`
	Risk          Risk              `json:"risk,omitempty"`
	SideEffect    SideEffect        `json:"side_effect,omitempty"`
	SchemaVersion int               `json:"schema_version,omitempty"`
	Labels        map[string]string `json:"labels,omitempty"`
	Decision      string            `json:"decision"`
	Source        string            `json:"source,omitempty"`
	Approval      string            `json:"approval,omitempty"`
	Start         int64             `json:"started_at"`
}

type resultRecord struct {
	ID       string        `json:"tool_use_id"`
	Name     ledger.Text   `json:"name"`
	Success  bool          `json:"success"`
	End      int64         `json:"ended_at"`
	Duration int64         `json:"duration_ms"`
	Result   *outputRecord `json:"result,omitempty"`
	Error    *fault.Error  `json:"error,omitempty"`
}

type outputRecord struct {
	Summary   string `json:"summary"`
	Bytes     int    `json:"bytes"`
	Truncated bool   `json:"truncated,omitempty"`
}

var decisionWords = [...]struct{ decision, source string }{
	core.Deny:          {"deny", ""},
	core.Ask:           {"ask", ""},
	core.AllowReadOnly: {"allow", "readonly_policy"},
	core.AllowTrusted:  {"allow", "trusted_tool"},
	core.AllowApproved: {"allow", "user_approved"},
}

func (c *call) RecordIntent(decision core.Decision) bool {
	c.decision = decision
	words := decisionWords[decision]
	record := calledRecord{ID: c.id, Name: ledger.Text(c.name()), Args: c.recordedArguments(), Approval: c.approval,
		Decision: words.decision, Source: words.source, Start: c.start.UnixMilli()}
	if t := c.tool; t != nil {
		record.Risk, record.SideEffect, record.SchemaVersion = t.Risk, t.Profile.SideEffect, t.Profile.SchemaVersion
		record.Labels = c.config.Labels[t.Name]
	}
	return c.append("tool_called", record)
}

func (c *call) RecordResult(outcome core.Outcome) bool {
	if outcome == core.Refused && c.fault == nil {
		c.fault = c.denial() // every other refusal has left its reason
	}
	end := time.Now()
	record := resultRecord{ID: c.id, Name: ledger.Text(c.name()), Success: outcome == core.Succeeded,
		End: end.UnixMilli(), Duration: end.Sub(c.start).Milliseconds()}
	if record.Success {
		start := string(c.output.json[:min(len(c.output.json), 2*summaryBytes)])
		record.Result = &outputRecord{core.Cut(redact.Text(start), summaryBytes), c.output.fullBytes, c.output.truncated}
	} else {
		record.Error = fault.New(c.fault.Code, brief(c.fault.Action), brief(c.fault.Subject), brief(c.fault.Recovery))
	}
	return c.append("tool_result", record)
}

// append waits for the sync unless the call can have no effect.
func (c *call) append(kind string, data any) bool {
	entry := ledger.Entry{Run: c.run, Who: c.config.Who, Kind: kind, Data: data}
	if len(c.plan.Files) == 1 {
		entry.Addr = c.plan.Files[0].String()
	}
	write := c.config.Ledger.AppendDeferred
	if c.decision.Allows() && c.tool.Profile.SideEffect != NoEffect {
		write = c.config.Ledger.Append
	}
	_, err := write(entry)
	return c.ok(err)
}

func (c *call) unrecorded(consequence string) *Failure {
	return &Failure{Fault: &fault.Error{Code: c.fault.Code, Action: "record the call", Subject: c.fault.Subject,
		Recovery: consequence + "; " + c.fault.Recovery, Cause: c.fault}}
}

// recordedArguments are the arguments without their secrets, and of bounded size
// but for the fields that the profile wants whole.
func (c *call) recordedArguments() any {
	if c.args.values == nil {
		return map[string]string{"$unparsed": brief(string(c.args.text))}
	}
	var whole []string
	if c.decision != core.Deny {
		whole = c.tool.Profile.AuditFields
	}
	recorded, rest := map[string]any{}, map[string]any{}
	for name, value := range c.args.values {
		if slices.Contains(whole, name) {
			recorded[name] = redact.Member(name, value, redact.Text)
		} else {
			rest[brief(name)] = redact.Member(name, value, brief)
		}
	}
	if len(c.args.text) > recordedArgsBytes {
		if text, _ := encode(rest); len(text) > recordedArgsBytes {
			rest = map[string]any{"$rest": brief(string(text))}
		}
	}
	for name, value := range rest {
		recorded[name] = value
	}
	return recorded
}

// brief is text without its secrets, and cut if it is long.
func brief(text string) string {
	if len(text) <= recordedTextBytes {
		return redact.Text(text)
	}
	// Look past the cut, so as to know a secret that lies across it.
	start := redact.Text(core.Cut(text, 2*recordedTextBytes))
	return fmt.Sprintf("%s[cut; %d bytes in all]", core.Cut(start, recordedTextBytes), len(text))
}
