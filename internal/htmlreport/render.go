// Package htmlreport renders a bundle as one page, which needs no script and loads nothing.
package htmlreport

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"strings"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/visible"
)

//go:embed page.html page.css
var assets embed.FS

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"text":   visible.Text,
	"base":   func(s string) string { return visible.Line(path.Base(s)) },
	"file":   func(name string) string { return (&url.URL{Path: "./" + name}).EscapedPath() },
	"join":   strings.Join,
	"indent": func(depth int) int { return min(max(depth, 0), 8) },
}).ParseFS(assets, "page.html", "page.css"))

// Render returns the page for a report. The same bundle always gives the same bytes.
func Render(r *bundle.Report, files bundle.Reader) ([]byte, error) {
	p, err := newPage(r, files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", bundle.IndexFile, err)
	}
	var out bytes.Buffer
	if err := pageTemplate.Execute(&out, p); err != nil {
		return nil, fmt.Errorf("%s: %w", bundle.IndexFile, err)
	}
	return out.Bytes(), nil
}
