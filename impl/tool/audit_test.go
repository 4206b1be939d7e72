package tool

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestRecords(t *testing.T) {
	p, _ := probe(Spec{Risk: Read, Profile: Profile{SchemaVersion: 3}})
	b := newBench(t, Rules{}, p)
	b.succeeds("probe", `{"text":"hi","extra":{"x":0.5}}`)
	called, result := b.records("tool_called")[0], b.records("tool_result")[0]
	if start, end := called["started_at"].(float64), result["ended_at"].(float64); start <= 0 || end <= 0 || result["duration_ms"] == nil {
		t.Errorf("times: %v, %v", called, result)
	}
	delete(called, "started_at")
	delete(result, "ended_at")
	delete(result, "duration_ms")
	type object = map[string]any
	if diff := cmp.Diff([]object{
		{"id": "call-1", "name": "probe", "args": object{"text": "hi", "extra": object{"x": object{"$number": "0.5"}}},
			"risk": "read", "side_effect": "none", "schema_version": 3.0, "decision": "allow", "source": "readonly_policy"},
		{"tool_use_id": "call-1", "name": "probe", "success": true, "result": object{"summary": `{"text":"hi"}`, "bytes": 2.0}},
	}, []object{called, result}); diff != "" {
		t.Error(diff)
	}
}

func TestSecretsStayOutOfTheLedger(t *testing.T) {
	p, _ := probe(Spec{Risk: Write})
	b := newBench(t, Rules{}, p)
	const args = `{"text":"password=hunter2","paths":["--token","hunter2"],"extra":{"apiKey":"hunter2"}}`
	id := b.fails("probe", args, fault.ApprovalPending).Approval
	if pending, _ := b.approvals.Pending(); strings.Count(pending[0].Prompt(), "hunter2") != 3 {
		t.Errorf("the person must see the call as it is: %s", pending[0].Prompt())
	}
	must(t, b.approvals.Allow(id, "test"))
	b.succeeds("probe", args)
	b.fails("probe", args[:len(args)-1], fault.InvalidArgs)
	b.fails("probe", `{"count":"password=hunter2"}`, fault.InvalidArgs)
	b.fails("other", args, fault.ToolUnknown)
	if text := b.ledgerText(); strings.Contains(text, "hunter2") {
		t.Error(text)
	}
}

func TestLongArgumentsAreCutUnlessAudited(t *testing.T) {
	p, _ := probe(Spec{Risk: Read, Profile: Profile{AuditFields: []string{"text"}}})
	b := newBench(t, Rules{}, p)
	long := strings.Repeat("語", 30_000)
	b.succeeds("probe", fmt.Sprintf(`{"text":%q,"paths":[%q]}`, long, long))
	b.succeeds("probe", `{"text":"kept","paths":[`+strings.Repeat(`"a",`, 30_000)+`"a"]}`)
	called := b.records("tool_called")
	first, second := called[0]["args"].(map[string]any), called[1]["args"].(map[string]any)
	if first["text"] != long || first["paths"].([]any)[0] != long[:2046]+"[cut; 90000 bytes in all]" {
		t.Errorf("%.3000s", fmt.Sprint(first))
	}
	if second["text"] != "kept" || len(fmt.Sprint(second)) > 3000 {
		t.Errorf("%.3000s", fmt.Sprint(second))
	}
}

func TestIntentComesFirst(t *testing.T) {
	var b *bench
	b = newBench(t, Rules{}, reader("look", Spec{Profile: Profile{SideEffect: Idempotent}}, func(context.Context, Context) (int, error) {
		return len(b.records("tool_called")), nil
	}))
	if got := b.succeeds("look", ""); got != `{"value":1}` {
		t.Errorf("the tool saw %s intents", got)
	}
}

func TestNothingRunsOrAnswersWithoutTheLedger(t *testing.T) {
	var b *bench
	p, runs := probe(Spec{Risk: Read})
	b = newBench(t, Rules{}, p, reader("breaks", Spec{}, func(context.Context, Context) (int, error) { return 1, b.config.Ledger.Close() }))
	if got := b.fails("breaks", "", fault.StorageFatal); !strings.Contains(got.Fault.Recovery, "may have run") {
		t.Error(got)
	}
	if got := b.fails("probe", "", fault.StorageFatal); !strings.Contains(got.Fault.Recovery, "did not run") || runs.Load() != 0 {
		t.Errorf("%v, after %d runs", got, runs.Load())
	}
}
