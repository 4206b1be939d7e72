package review

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestGuardRefusesEveryRouteAndWritesNothing(t *testing.T) {
	s := newSite(t)
	s.write("a.md", "Secret.")
	decision := s.request("a.md", s.offer("a.md", 0, 7, "Changed."))
	targets := []string{"GET /", "GET /main.js", "GET /api/state", "GET /api/document?doc=a.md", "GET /api/approvals",
		"GET /api/ledger?from=0&to=9", "GET /api/activity?seq=0", "POST /api/preview", "POST /api/decide"}
	send := func(target, prefix, host string, origins ...string) *httptest.ResponseRecorder {
		method, path, _ := strings.Cut(target, " ")
		r := httptest.NewRequest(method, prefix+path, strings.NewReader(decision))
		r.Host, r.Header["Origin"] = host, origins
		return s.serve(r)
	}
	const own = "http://" + testHost
	for name, c := range map[string]struct {
		prefix, host string
		origins      []string
	}{
		"no token":             {"", testHost, nil},
		"wrong token":          {"/NEKOT", testHost, nil},
		"start of the token":   {"/TOKE", testHost, nil},
		"token and more":       {"/TOKENS", testHost, nil},
		"foreign host":         {"/TOKEN", "site.example:7070", nil},
		"host that looks ours": {"/TOKEN", "localhost.site.example:7070", nil},
		"host on another port": {"/TOKEN", "127.0.0.1:7071", nil},
		"no host":              {"/TOKEN", "", nil},
		"rebound name":         {"/TOKEN", "site.example:7070", []string{"http://site.example:7070"}},
		"foreign origin":       {"/TOKEN", testHost, []string{"http://site.example"}},
		"another port's page":  {"/TOKEN", testHost, []string{"http://127.0.0.1:7071"}},
		"opaque origin":        {"/TOKEN", testHost, []string{"null"}},
		"second origin":        {"/TOKEN", testHost, []string{own, "http://site.example"}},
	} {
		for _, target := range append(targets, "POST /api/approvals/x/allow", "POST /api/approvals/x/deny", "OPTIONS /api/decide") {
			if w := send(target, c.prefix, c.host, c.origins...); w.Code != http.StatusForbidden || !strings.HasPrefix(w.Body.String(), "Refused") {
				t.Errorf("%s, %s: status %d: %s", name, target, w.Code, w.Body)
			}
		}
	}
	if got := s.read("a.md"); got != "Secret." {
		t.Fatalf("a refused request wrote %q", got)
	}

	// The control: the same requests pass with all three right.
	for _, host := range []string{testHost, "localhost:7070"} {
		for _, target := range targets {
			w := send(target, "/TOKEN", host, "http://"+host)
			alreadyDecided := host != testHost && target == "POST /api/preview"
			if (w.Code != http.StatusOK) != alreadyDecided || w.Header().Get("Content-Security-Policy") != contentPolicy {
				t.Errorf("%s on %s: status %d, header %v: %s", target, host, w.Code, w.Header(), w.Body)
			}
		}
	}
	if got := s.read("a.md"); got != "Changed." {
		t.Errorf("the control wrote %q", got)
	}
}

func TestURLsAsBrowsersSendThem(t *testing.T) {
	s := newSite(t)
	if w := s.serve(httptest.NewRequest(http.MethodGet, "http://"+testHost+"/TOKEN", nil)); w.Header().Get("Location") != "/TOKEN/" {
		t.Errorf("without the last slash: status %d, header %v", w.Code, w.Header())
	}
	s.handler = newGuard("[::1]:80", testToken, routes(s.box))
	if w := s.serve(httptest.NewRequest(http.MethodGet, "http://[::1]/TOKEN/", nil)); w.Code != http.StatusOK {
		t.Errorf("on port 80: status %d", w.Code)
	}
}

func TestOnlyLoopbackAddressesAreTaken(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:0": true, "localhost:7070": true, "[::1]:7070": true,
		"": false, ":7070": false, "7070": false, "127.0.0.1": false, "0.0.0.0:7070": false, "[::]:7070": false,
		"192.0.2.1:7070": false, "site.example:7070": false, "localhost:70000": false,
	} {
		if _, err := loopback(address); (err == nil) != want || (err != nil && !errors.Is(err, fault.ConfigInvalid)) {
			t.Errorf("loopback(%q): %v", address, err)
		}
	}
}

func TestPageIsSelfContainedAndParsesNoMarkup(t *testing.T) {
	s := newSite(t)
	forbidden := regexp.MustCompile(`https?://[^"]*|innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(`)
	files, err := fs.ReadDir(page, "page")
	s.check(err)
	for _, file := range files {
		w := s.send(file.Name(), "")
		if w.Code != http.StatusOK || w.Header().Get("Content-Type") == "" {
			t.Errorf("%s: status %d, header %v", file.Name(), w.Code, w.Header())
		}
		for _, found := range forbidden.FindAllString(w.Body.String(), -1) {
			if found != "http://www.w3.org/2000/svg" {
				t.Errorf("%s holds %s", file.Name(), found)
			}
		}
	}
}
