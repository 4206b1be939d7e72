package review

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

const (
	testHost  = "127.0.0.1:7070"
	testToken = "TOKEN"
)

// A site is a workspace behind the guarded routes, with no socket.
type site struct {
	*testing.T
	box     *toolbox.Box
	handler http.Handler
}

func newSite(t *testing.T) site {
	box, err := toolbox.Open(t.TempDir(), toolbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, box, newGuard(testHost, testToken, routes(box))}
	t.Cleanup(func() { s.check(box.Close()) })
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) write(doc, content string) {
	s.Helper()
	s.check(os.WriteFile(filepath.Join(s.box.Workspace.Root(), doc), []byte(content), 0o600))
}

func (s site) read(doc string) string {
	s.Helper()
	content, err := api{s.box}.read(doc)
	s.check(err)
	return string(content)
}

// offer opens a card, and returns the decision that accepts all of it.
func (s site) offer(doc string, start, end int, after string) proposal.Decision {
	s.Helper()
	id, err := s.box.Proposals.Offer(s.Context(), proposal.Draft{Run: ledger.NewRunID(), Who: "agent", Doc: doc,
		Baseline: proposal.VersionOf([]byte(s.read(doc))), Span: proposal.Span{Start: start, End: end}, After: after})
	s.check(err)
	open, err := s.box.Proposals.Document(s.Context(), doc)
	s.check(err)
	return proposal.Decision{Proposal: id, Verdicts: open.Open[len(open.Open)-1].AcceptAll()}
}

func (s site) request(doc string, decisions ...proposal.Decision) string {
	text, err := json.Marshal(proposal.Request{Doc: doc, Decisions: decisions, Idem: proposal.NewIdem()})
	s.check(err)
	return string(text)
}

func (s site) serve(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, r)
	return w
}

// send makes a request as the page does: a POST if there is a body.
func (s site) send(path, body string) *httptest.ResponseRecorder {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	return s.serve(httptest.NewRequest(method, "http://"+testHost+"/"+testToken+"/"+path, strings.NewReader(body)))
}

func ask[T any](s site, path, body string) (result T) {
	s.Helper()
	w := s.send(path, body)
	if w.Code != http.StatusOK {
		s.Fatalf("%s: status %d: %s", path, w.Code, w.Body)
	}
	s.check(json.Unmarshal(w.Body.Bytes(), &result))
	return result
}
