package tool

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/ledger"
)

type bench struct {
	*Pipeline
	t         *testing.T
	approvals *Approvals
	ledgerDir string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newBench(t *testing.T, rules Rules, tools ...*Tool) *bench {
	t.Helper()
	root := testtree.Make(t, "docs/a.md", "docs/b.md", "docs/Draft.TMP", "docs2/a.md", "src/x.go", ".env", "docs/out => ../src")
	workspace, err := gate.OpenWorkspace(root, gate.Options{})
	must(t, err)
	b := &bench{t: t, ledgerDir: filepath.Join(root, ".toolgate", "ledger")}
	l, err := ledger.Open(b.ledgerDir)
	must(t, err)
	registry := new(Registry)
	for _, each := range tools {
		must(t, registry.Register(each))
	}
	b.approvals = NewApprovals(l, filepath.Join(root, ".toolgate", "approvals"), time.Hour)
	b.Pipeline, err = NewPipeline(Config{Registry: registry, Workspace: workspace, Ledger: l, Approvals: b.approvals, Rules: rules})
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(b.Close(), l.Close(), workspace.Close())) })
	return b
}

func (b *bench) succeeds(name, args string) string {
	b.t.Helper()
	result, err := b.Call(b.t.Context(), Request{Tool: name, Args: []byte(args)})
	must(b.t, err)
	return string(result)
}

func (b *bench) fails(name, args string, code fault.Code) Failure {
	b.t.Helper()
	result, err := b.Call(b.t.Context(), Request{Tool: name, Args: []byte(args)})
	failure, ok := errors.AsType[*Failure](err)
	if !ok || !errors.Is(err, code) || failure.Fault.Recovery == "" {
		b.t.Fatalf("%s %.200s: got %.200s, %v; want %s with a recovery", name, args, result, err, code)
	}
	return *failure
}

// records verifies the ledger, and returns the data of the records of one kind.
func (b *bench) records(kind string) (found []map[string]any) {
	b.t.Helper()
	_, err := ledger.Fold(b.ledgerDir, func(r ledger.Record) error {
		if r.Kind != kind {
			return nil
		}
		found = append(found, nil)
		return json.Unmarshal(r.Data, &found[len(found)-1])
	})
	must(b.t, err)
	return found
}

func (b *bench) ledgerText() string {
	text, err := os.ReadFile(filepath.Join(b.ledgerDir, "ledger-00000000000000000000.jsonl"))
	must(b.t, err)
	return string(text)
}

type probeInput struct {
	Text  string         `json:"text,omitempty"`
	Count int            `json:"count,omitempty"`
	Paths []string       `json:"paths,omitempty"`
	Extra map[string]any `json:"extra,omitempty"`
}

// probe returns a tool that echoes its text and counts its runs.
func probe(spec Spec) (*Tool, *atomic.Int32) {
	runs := new(atomic.Int32)
	spec.Name, spec.Description = "probe", "Echo."
	return New(spec, func(_ context.Context, _ Context, in probeInput) (string, error) {
		runs.Add(1)
		return in.Text, nil
	}), runs
}

func reader[Out any](name string, spec Spec, run func(context.Context, Context) (Out, error)) *Tool {
	spec.Name, spec.Description, spec.Risk = name, "Test.", Read
	return New(spec, func(ctx context.Context, c Context, _ struct{}) (Out, error) { return run(ctx, c) })
}
