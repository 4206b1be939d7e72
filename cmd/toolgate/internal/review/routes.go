package review

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

// decidedBy is the page's name in the ledger.
const decidedBy = "review page"

// An api answers the page's requests about one workspace.
type api struct{ box *toolbox.Box }

func routes(box *toolbox.Box) http.Handler {
	a := api{box}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /{file}", servePage)
	mux.Handle("GET /api/state", answer(a.state))
	mux.Handle("GET /api/document", answer(a.document))
	mux.Handle("POST /api/preview", answer(a.preview))
	mux.Handle("POST /api/decide", answer(a.decide))
	mux.Handle("GET /api/approvals", answer(a.approvals))
	mux.Handle("POST /api/approvals/{id}/allow", settle(box.Approvals.Allow))
	mux.Handle("POST /api/approvals/{id}/deny", settle(box.Approvals.Deny))
	mux.Handle("GET /api/ledger", answer(a.timeline))
	mux.Handle("GET /api/activity", answer(a.activity))
	return mux
}

//go:embed page
var page embed.FS

// contentTypes does not come from package mime, which takes the system's word:
// a browser runs no module that is served as anything but JavaScript.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

func servePage(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("file"), "index.html")
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	_, _ = w.Write(content) // it fails only if the browser has left
}

// answer sends a result as JSON, or an error as {"error": ...}.
func answer[T any](respond func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := respond(r)
		w.Header().Set("Content-Type", "application/json")
		if err == nil {
			_ = json.NewEncoder(w).Encode(result) // it fails only if the browser has left
			return
		}
		failure, coded := errors.AsType[*fault.Error](err)
		if !coded {
			failure = fault.New(fault.StorageFatal, "answer the page", err.Error(), "remove the cause and try again")
		}
		w.WriteHeader(cmp.Or(statuses[failure.Code], http.StatusInternalServerError))
		_ = json.NewEncoder(w).Encode(map[string]*fault.Error{"error": failure})
	}
}

var statuses = map[fault.Code]int{
	fault.InvalidArgs:        http.StatusBadRequest,
	fault.GateDenied:         http.StatusForbidden,
	fault.OutsideWriteDomain: http.StatusForbidden,
	fault.PathNotFound:       http.StatusNotFound,
	fault.VersionConflict:    http.StatusConflict,
}

func readRequest(r *http.Request) (proposal.Request, error) {
	text, err := io.ReadAll(io.LimitReader(r.Body, proposal.MaxRequestBytes+1))
	if err != nil {
		return proposal.Request{}, fault.New(fault.InvalidArgs, "read the request", err.Error(), "send it again")
	}
	return proposal.ParseRequest(text)
}

func (a api) decide(r *http.Request) (proposal.Outcome, error) {
	request, err := readRequest(r)
	if err != nil {
		return proposal.Outcome{}, err
	}
	return a.box.Proposals.Decide(r.Context(), request, decidedBy)
}

func (a api) approvals(*http.Request) ([]tool.Approval, error) { return a.box.Approvals.Pending() }

func settle(decide func(id, by string) error) http.HandlerFunc {
	return answer(func(r *http.Request) (struct{}, error) { return struct{}{}, decide(r.PathValue("id"), decidedBy) })
}
