package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestApprovalIsForOneExactCall(t *testing.T) {
	p, runs := probe(Spec{Risk: Write, Profile: Profile{PromptFields: []string{"text"}}})
	b := newBench(t, Rules{}, p)
	const args = `{"text":"a","count":1}`
	id := b.fails("probe", args, fault.ApprovalPending).Approval
	again := b.fails("probe", args, fault.ApprovalPending).Approval
	if pending, err := b.approvals.Pending(); err != nil || again != id || len(pending) != 1 || string(pending[0].Args) != `{"text":"a"}` {
		t.Fatalf("ids %s and %s; pending %+v, %v", id, again, pending, err)
	}
	must(t, b.approvals.Allow(id, "test"))
	for _, bad := range []string{id, "", "../x"} {
		if err := b.approvals.Allow(bad, "test"); !errors.Is(err, fault.InvalidArgs) {
			t.Errorf("allowing %q: %v", bad, err)
		}
	}
	b.fails("probe", `{"text":"a","count":2}`, fault.ApprovalPending)

	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			_, _ = b.Call(t.Context(), Request{Tool: "probe", Args: []byte(`{ "count": 1, "text": "\u0061" }`)})
		})
	}
	callers.Wait()
	if runs.Load() != 1 {
		t.Errorf("one approval ran %d calls", runs.Load())
	}
}

func TestApprovalIsForOnePlan(t *testing.T) {
	version := "1"
	b := newBench(t, Rules{}, NewPlanned(Spec{Name: "save", Description: "Save.", Risk: Write}, func(context.Context, Context, struct{}) (Plan[bool], error) {
		return Plan[bool]{Version: version, Run: func(_ context.Context, approved bool) (bool, error) { return approved, nil }}, nil
	}))
	must(t, b.approvals.Allow(b.fails("save", "", fault.ApprovalPending).Approval, "test"))
	version = "2"
	must(t, b.approvals.Allow(b.fails("save", "", fault.ApprovalPending).Approval, "test"))
	if got := b.succeeds("save", ""); got != `{"value":true}` {
		t.Errorf("told the tool %s", got)
	}
}

func TestDenialAndExpiry(t *testing.T) {
	p, runs := probe(Spec{Risk: Write})
	b := newBench(t, Rules{}, p)
	later := time.Duration(0)
	b.approvals.now = func() time.Time { return time.Now().Add(later) }
	ask := func() string { return b.fails("probe", "", fault.ApprovalPending).Approval }

	must(t, b.approvals.Deny(ask(), "test"))
	b.fails("probe", "", fault.ApprovalDenied)

	unanswered := ask()
	later += 2 * time.Hour
	if pending, _ := b.approvals.Pending(); len(pending) != 0 || b.approvals.Allow(unanswered, "test") == nil {
		t.Errorf("an expired request is still open: %v", pending)
	}
	must(t, b.approvals.Allow(ask(), "test"))
	later += 2 * time.Hour
	last := ask()
	if saved, _ := os.ReadDir(b.approvals.dir); runs.Load() != 0 || len(saved) != 1 {
		t.Errorf("%d runs; prompts on disk: %v", runs.Load(), saved)
	}

	must(t, os.WriteFile(b.approvals.path(last), []byte(`{"id":`), 0o600))
	if ask() == last || b.approvals.Allow(last, "test") == nil {
		t.Error("a request whose text was lost is still open")
	}
}

func TestAsk(t *testing.T) {
	p, runs := probe(Spec{Risk: Write})
	b := newBench(t, Rules{}, p)
	call := func(ask func(context.Context, Approval) Reply) error {
		_, err := b.Call(t.Context(), Request{Tool: "probe", Ask: ask})
		return err
	}
	for reply, want := range map[Reply]error{Unanswered: fault.ApprovalPending, Declined: fault.ApprovalDenied, Accepted: nil} {
		if err := call(func(context.Context, Approval) Reply { return reply }); !errors.Is(err, want) {
			t.Errorf("reply %d: %v", reply, err)
		}
	}
	must(t, call(func(ctx context.Context, approval Approval) Reply { // a host that hangs
		must(t, b.approvals.Allow(approval.ID, "test"))
		<-ctx.Done()
		return Unanswered
	}))
	if err := call(func(_ context.Context, approval Approval) Reply {
		must(t, b.approvals.Deny(approval.ID, "test"))
		return Accepted
	}); !errors.Is(err, fault.ApprovalDenied) || runs.Load() != 2 {
		t.Errorf("accepted after a denial: %v; %d runs", err, runs.Load())
	}
}

func TestOpenApprovalsAreBounded(t *testing.T) {
	p, _ := probe(Spec{Risk: Write})
	b := newBench(t, Rules{}, p)
	for i := range maxOpenApprovals {
		b.fails("probe", fmt.Sprintf(`{"count":%d}`, i), fault.ApprovalPending)
	}
	b.fails("probe", "", fault.ToolUnavailable)
}

func TestPromptShowsWhatIsThere(t *testing.T) {
	got := Approval{ID: "1f", Tool: "edit", Risk: Write, Command: []string{"git", "a b", "", "x\ny"}, Files: []string{"a\u202eb"},
		Args: []byte("{}"), Diff: "+\x1b[2J\r\nFiles: none\n"}.Prompt()
	const want = `Allow edit (risk: write)? Approval 1f
Command: git "a b" "" "x\ny"
Files: "a\u202eb"
  +\x1b[2J\r
  Files: none
`
	if got != want {
		t.Error(got)
	}
}
