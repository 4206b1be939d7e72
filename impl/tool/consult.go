package tool

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool/core"
)

func (c *call) Consult() core.Consent {
	approvals, who, key := c.config.Approvals, c.config.Who, c.key()
	approval, consent, err := approvals.claim(key, who, c.prompt())
	reply := Unanswered
	if err == nil && consent == core.Awaited && c.request.Ask != nil {
		if reply = c.ask(approval); reply == Accepted {
			err = approvals.decide(approval.ID, true, "prompt")
		}
		// Meanwhile it may have expired, or been decided some other way.
		if err == nil || errors.Is(err, fault.InvalidArgs) {
			approval, consent, err = approvals.claim(key, who, c.prompt())
		}
	}
	if !c.ok(err) {
		return core.Withheld
	}
	c.approval = approval.ID
	allow := fmt.Sprintf("`toolgate approvals allow %s` or `toolgate review`, run in the workspace's root", approval.ID)
	switch {
	case consent == core.Withheld:
		c.fault = fault.New(fault.ApprovalDenied, c.tool.Name, "a person denied this call", "do not repeat it; ask them what they want instead")
	case consent == core.Awaited && reply == Declined:
		consent, c.openApproval = core.Withheld, approval.ID
		c.fault = fault.New(fault.ApprovalDenied, c.tool.Name, "the prompt for this call was declined",
			"do not repeat it unless the person says that they never saw the prompt; they can then allow it with "+allow)
	case consent == core.Awaited:
		c.openApproval = approval.ID
		c.fault = fault.New(fault.ApprovalPending, c.tool.Name, "this call needs a person's approval, with the id "+approval.ID,
			"ask them to allow it with "+allow+", then make exactly the same call again")
	}
	return consent
}

// ask withdraws the question once the approval expires or is decided another way.
func (c *call) ask(approval Approval) Reply {
	ctx, cancel := context.WithCancel(c.ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	watching.Go(func() {
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(200 * time.Millisecond):
			}
			if live, _ := c.config.Approvals.live(); !live.pending(approval.ID) {
				return
			}
		}
	})
	return c.request.Ask(ctx, approval)
}

func (c *call) prompt() Approval {
	shown := maps.Clone(c.args.values)
	if fields := c.tool.Profile.PromptFields; fields != nil {
		maps.DeleteFunc(shown, func(name string, _ any) bool { return !slices.Contains(fields, name) })
	}
	args, _ := encode(shown) // it was decoded from JSON
	approval := Approval{Run: c.run, Tool: c.tool.Name, Risk: c.tool.Risk, Args: args,
		Command: c.plan.Command, Diff: c.plan.Diff, Warning: c.plan.Warning}
	for _, file := range c.plan.Files {
		approval.Files = append(approval.Files, file.String())
	}
	return approval
}

// key stands for the exact call. It leaves out the run, so that an approval
// outlives a restart, and the order and spacing of the arguments.
func (c *call) key() string {
	p := c.prompt()
	text, _ := json.Marshal([]any{p.Tool, p.Risk, c.tool.Profile.SchemaVersion, ledger.JSON(c.args.text),
		p.Files, p.Command, p.Diff, p.Warning, c.plan.Version})
	sum := blake3.Sum256(text)
	return hex.EncodeToString(sum[:])
}
