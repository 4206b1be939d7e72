package proposal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal"
)

const firstSegment = ".toolgate/ledger/ledger-00000000000000000000.jsonl"

var (
	ctx  = context.Background()
	runs = []ledger.RunID{{0: 1}, {0: 2}}
)

// A site is a store on a real folder.
type site struct {
	*proposal.Store
	root      string
	log       *ledger.Ledger
	workspace *gate.Workspace
}

func (s *site) open() {
	s.log = must(ledger.Open(filepath.Join(s.root, filepath.Dir(firstSegment))))
	s.workspace = must(gate.OpenWorkspace(s.root, gate.Options{}))
	s.Store = proposal.NewStore(s.workspace, s.log, nil)
}

func (s *site) close() { check(errors.Join(s.log.Close(), s.workspace.Close())) }

func (s *site) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(s.root, name))))
}

func (s *site) write(name, text string) {
	check(os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o666))
}

func idemOf(n int) string { return fmt.Sprintf("idem1-%032x", n) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
