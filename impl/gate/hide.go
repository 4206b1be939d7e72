package gate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
)

// DefaultHide returns the patterns for .env files, other than examples, and for
// the usual names of private keys.
func DefaultHide() []string {
	return []string{
		".env", ".env.*", "!.env.example", "!.env.sample", "!.env.template", "!.env.dist", "!.env.*.example",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.ppk",
	}
}

// CheckHide fails with [fault.ConfigInvalid] if text is not a pattern for [Options.Hide].
func CheckHide(text string) error {
	_, err := parseHide([]string{text})
	return err
}

type hideList struct {
	written  []string
	patterns pattern.Blind
}

func parseHide(written []string) (hideList, error) {
	hide := hideList{written: written}
	for _, text := range written {
		err := hide.patterns.Add(text)
		if err == nil && neverMatches(text) {
			err = errors.New(`can match no path: it has white space at an end, "~/" at its start, "//", "..", a drive letter, or a backslash for a slash`)
		}
		if err != nil {
			return hideList{}, fault.New(fault.ConfigInvalid, "read hide patterns", fmt.Sprintf("%q %v", text, err),
				`write it as in .gitignore, such as "*.pem" or "config/secrets/"`)
		}
	}
	return hide, nil
}

// neverMatches finds the slips that would leave a file open without a word.
func neverMatches(text string) bool {
	for _, escaped := range strings.Split(text, `\`)[1:] {
		if escaped == "" || !strings.Contains("*?[]{},! ", escaped[:1]) {
			return true
		}
	}
	return strings.TrimSpace(text) != text || strings.HasPrefix(text, "~/") || strings.Index(text, ":/") == 1 ||
		strings.Contains(text, "//") || strings.Contains("/"+text+"/", "/../")
}

// checkRelative refuses a pattern that starts with the root's own path, which
// would be looked for below the root.
func (w *Workspace) checkRelative() error {
	for _, text := range w.hide.written {
		for _, root := range []string{w.root, w.given} {
			if below, ok := strings.CutPrefix(text, root+"/"); ok && root != "" {
				return fault.New(fault.ConfigInvalid, "read hide patterns", fmt.Sprintf("%q is an absolute path", text),
					fmt.Sprintf("write it from the workspace's root, as %q", "./"+below))
			}
		}
	}
	return nil
}

// Hides returns the pattern, if any, that hides the slash-separated path or a
// folder above it. The path need not be a valid address.
func (w *Workspace) Hides(path string) (pattern string, hidden bool) {
	if i, hidden := w.hide.patterns.Closes(path); hidden {
		return w.hide.written[i], true
	}
	return "", false
}
