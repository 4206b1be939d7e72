package review

import (
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"
)

// contentPolicy allows the page's own files and nothing else. With no trusted
// type allowed, a browser that has them refuses to parse any string as markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// A guard stands before every route. The token is the first segment of the path,
// not a cookie, which a browser would also send to every other port of this host.
type guard struct {
	hosts []string
	token string
	next  http.Handler
}

func newGuard(address, token string, next http.Handler) *guard {
	_, port, _ := net.SplitHostPort(address) // it is a listener's
	hosts := []string{address, "localhost:" + port}
	if port == "80" { // which a browser leaves out
		hosts = append(hosts, strings.TrimSuffix(address, ":80"), "localhost")
	}
	return &guard{hosts: hosts, token: token, next: http.StripPrefix("/"+token, next)}
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cache-Control", "no-store")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")

	token, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	foreign := func(origin string) bool { return origin != "http://"+r.Host }
	switch {
	case !slices.Contains(g.hosts, r.Host):
		http.Error(w, "Refused: this page is not served under that host name and port.", http.StatusForbidden)
	case slices.ContainsFunc(r.Header.Values("Origin"), foreign):
		http.Error(w, "Refused: the request comes from another site.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1:
		http.Error(w, "Refused: open the whole URL that 'toolgate review' printed. It is new at each start.", http.StatusForbidden)
	case !slash:
		http.Redirect(w, r, "/"+g.token+"/", http.StatusSeeOther)
	default:
		g.next.ServeHTTP(w, r)
	}
}
