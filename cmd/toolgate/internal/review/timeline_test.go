package review

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/ledger"
)

func TestTimelineIsPagedAndBounded(t *testing.T) {
	s := newSite(t)
	if events := ask[[]event](s, "api/ledger?from=0&to=5", ""); len(events) != 0 {
		t.Errorf("an empty ledger shows %v", events)
	}
	huge := strings.Repeat("語", rawBytes)
	entries := slices.Repeat([]ledger.Entry{{Who: "agent", Kind: "run_started"}}, 2*timelinePage)
	entries[0] = ledger.Entry{Who: huge, Kind: "tool_called", Data: map[string]any{"id": "1", "name": huge, "args": []string{huge}}}
	entries[1] = ledger.Entry{Who: "other", Kind: "not_ours", Ignorable: true}
	entries[2] = ledger.Entry{Who: "other", Kind: "document_written", Data: map[string]any{"bytes": "many"}}
	_, err := s.box.Ledger.Append(entries...)
	s.check(err)

	events := ask[[]event](s, "api/ledger?from=0&to=1000", "")
	if len(events) != timelinePage || events[1].Title != "A line of another program" || events[3].Title != "run started" {
		t.Errorf("%d events, among them %+v", len(events), events[1:4])
	}
	if e := events[0]; len(e.Raw+e.Title+e.Detail+e.Who) > rawBytes+4*detailBytes || !strings.HasSuffix(e.Raw, "語…") {
		t.Errorf("a long line is not cut: %.80q", e.Raw)
	}
	if events := ask[[]event](s, "api/ledger?from=150&to=152", ""); len(events) != 2 || events[0].Seq != 150 {
		t.Errorf("lines 150 and 151: %+v", events)
	}
	for _, path := range []string{"api/ledger", "api/ledger?from=-1&to=2", "api/activity?seq=x", "api/activity?seq=999"} {
		if w := s.send(path, ""); w.Code != http.StatusBadRequest {
			t.Errorf("%s: status %d: %s", path, w.Code, w.Body)
		}
	}
}

func TestActivityIsOfTheOfferingRunAlone(t *testing.T) {
	s := newSite(t)
	ours, theirs := ledger.NewRunID(), ledger.NewRunID()
	call := func(run ledger.RunID, path string) ledger.Entry {
		return ledger.Entry{Run: run, Who: "agent", Kind: "tool_called", Data: map[string]any{"id": path, "name": "read", "args": map[string]string{"path": path}}}
	}
	_, err := s.box.Ledger.Append(call(ours, "before"), call(theirs, "other"),
		ledger.Entry{Run: ours, Who: "agent", Addr: "a.md", Kind: "proposal_offered"}, call(ours, "after"))
	s.check(err)
	var got []string
	for _, e := range ask[[]event](s, "api/activity?seq=2", "") {
		got = append(got, fmt.Sprint(e.Title, ": ", e.Detail))
	}
	if want := []string{"Called read: before", "Offered a card: a.md", "Called read: after"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
