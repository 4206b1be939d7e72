package tool_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool"
)

// A tool that writes waits for a person, and then runs once.
func Example() {
	root := orExit(os.MkdirTemp("", "workspace"))
	defer os.RemoveAll(root)
	workspace := orExit(gate.OpenWorkspace(root, gate.Options{}))
	defer workspace.Close()
	l := orExit(ledger.Open(filepath.Join(root, ".toolgate", "ledger")))
	defer l.Close()
	approvals := tool.NewApprovals(l, filepath.Join(root, ".toolgate", "approvals"), time.Hour)

	type note struct {
		Text string `json:"text"`
	}
	var notes []string
	var registry tool.Registry
	err := registry.Register(tool.New(tool.Spec{Name: "note", Description: "Keep a note.", Risk: tool.Write},
		func(_ context.Context, _ tool.Context, in note) (int, error) {
			notes = append(notes, in.Text)
			return len(notes), nil
		}))
	if err != nil {
		log.Fatal(err)
	}
	pipeline := orExit(tool.NewPipeline(tool.Config{Registry: &registry, Workspace: workspace, Ledger: l, Approvals: approvals}))
	defer pipeline.Close()

	request := tool.Request{Tool: "note", Args: []byte(`{"text": "Buy milk."}`)}
	_, err = pipeline.Call(context.Background(), request)
	failure, _ := errors.AsType[*tool.Failure](err)
	fmt.Println(failure.Fault.Code, notes)

	if err := approvals.Allow(failure.Approval, "example"); err != nil {
		log.Fatal(err)
	}
	result := orExit(pipeline.Call(context.Background(), request))
	fmt.Println(string(result), notes)
	// Output:
	// E_APPROVAL_PENDING []
	// {"value":1} [Buy milk.]
}

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
