package files

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/tool"
)

// A site is a workspace whose three tools run in a real pipeline.
type site struct {
	testing.TB
	root     string
	pipeline *tool.Pipeline
}

var trustWrites = tool.Rules{Trust: tool.Match{Risks: []tool.Risk{tool.Write}}}

func newSite(t testing.TB, entries ...string) site {
	return openSite(t, testtree.Make(t, entries...), trustWrites)
}

func openSite(t testing.TB, root string, rules tool.Rules) site {
	t.Helper()
	workspace, err := gate.OpenWorkspace(root, gate.Options{})
	must(t, err)
	book, err := ledger.Open(t.TempDir())
	must(t, err)
	registry := new(tool.Registry)
	must(t, errors.Join(registry.Register(Read(workspace)), registry.Register(Search(workspace)), registry.Register(Edit(workspace, nil))))
	pipeline, err := tool.NewPipeline(tool.Config{Registry: registry, Workspace: workspace, Ledger: book,
		Approvals: tool.NewApprovals(book, t.TempDir(), time.Hour), Rules: rules})
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(pipeline.Close(), book.Close(), workspace.Close())) })
	return site{t, root, pipeline}
}

func call[Out, In any](s site, name string, args In) (out Out, err error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return out, err
	}
	answer, err := s.pipeline.Call(s.Context(), tool.Request{Tool: name, Args: encoded})
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(answer, &out)
	return out, err
}

func (s site) read(args readArgs) (readResult, error)   { return call[readResult](s, "read", args) }
func (s site) edit(args editArgs) (editResult, error)   { return call[editResult](s, "edit", args) }
func (s site) search(args searchArgs) (findings, error) { return call[findings](s, "search", args) }

func (s site) path(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

func (s site) content(name string) string {
	s.Helper()
	content, err := os.ReadFile(s.path(name))
	must(s, err)
	return string(content)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t testing.TB, err error, code fault.Code, mention string) {
	t.Helper()
	if !errors.Is(err, code) || !strings.Contains(err.Error(), mention) {
		t.Errorf("got the error %v, want %s with %q", err, code, mention)
	}
}
