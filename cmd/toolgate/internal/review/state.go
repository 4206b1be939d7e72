package review

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/checkrelay/checkrelay/impl/proposal"
)

// state is what the page polls. It reads no document and splits no sentence, and
// tells the page which of the costlier answers to ask for again.
type state struct {
	Workspace string      `json:"workspace"` // the root's last name
	Lines     uint64      `json:"lines"`     // in the ledger
	Approvals []string    `json:"approvals"`
	Documents []openCards `json:"documents"` // by name, so that none moves when a card comes
	Stamp     string      `json:"stamp"`     // of the document in the query
}

type openCards struct {
	Doc   string        `json:"doc"`
	Cards []proposal.ID `json:"cards"`
}

func (a api) state(r *http.Request) (state, error) {
	s := state{Workspace: filepath.Base(a.box.Workspace.Root()), Approvals: []string{}, Documents: []openCards{}}
	head, err := a.box.Ledger.Head()
	if err != nil {
		return s, err
	}
	if head != nil {
		s.Lines = head.Seq + 1
	}
	pending, err := a.box.Approvals.Pending()
	if err != nil {
		return s, err
	}
	for _, approval := range pending {
		s.Approvals = append(s.Approvals, approval.ID)
	}
	open, err := a.box.Proposals.List()
	if err != nil {
		return s, err
	}
	cards := make(map[string][]proposal.ID)
	for _, card := range open {
		cards[card.Doc] = append(cards[card.Doc], card.ID)
	}
	for _, doc := range slices.Sorted(maps.Keys(cards)) {
		s.Documents = append(s.Documents, openCards{doc, cards[doc]})
	}
	if doc := r.URL.Query().Get("doc"); cards[doc] != nil {
		s.Stamp = a.stamp(doc)
	}
	return s, nil
}

// clockGrain is the coarsest step in which a file system keeps times, FAT's.
const clockGrain = 2 * time.Second

// stamp changes when a document may have. It only prompts the page to look
// again: a save goes by the document's hash.
func (a api) stamp(doc string) string {
	info, err := fs.Stat(a.box.Workspace.FS(), doc)
	if err != nil {
		return err.Error()
	}
	// A file this fresh can change again and keep its time and size.
	if time.Since(info.ModTime()).Abs() < clockGrain {
		return fmt.Sprint(time.Now().UnixNano())
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size(), info.Mode())
}
