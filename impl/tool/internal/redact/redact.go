// Package redact takes what looks like a secret out of text that is to be kept.
// It goes by well-known names and shapes, so it cannot find every secret.
package redact

import (
	"regexp"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

const secretName = `(?:pass(?:word|wd|phrase)|secret|token|credentials?|authorization|cookie|(?:api|access|private|secret)[_-]?key)`

// A shape's first group is kept, and the rest of its match is the secret. Its
// expression is run only on text that holds one of its hints, in lower case.
type shape struct {
	hints      []string
	expression func() *regexp.Regexp
}

func newShape(expression string, hints ...string) shape {
	return shape{hints, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

func (s shape) hinted(lower string) bool {
	for _, hint := range s.hints {
		if strings.Contains(lower, hint) {
			return true
		}
	}
	return false
}

var nameHints = []string{"pass", "secret", "token", "credential", "authorization", "cookie", "key"}

var (
	name   = newShape(`(?i)`+secretName+`$`, nameHints...)
	shapes = []shape{
		newShape(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`, "private key"),
		newShape(`(?i)(\bbearer )[\w.~+/=-]{8,}`, "bearer "),
		newShape(`(://[^/\s:@]*:)[^/\s@]+(@)`, "://"),
		newShape(`(^|\W|\\n)(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[abprs]-|npm_|AIza)[\w-]{16,}`,
			"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "k_live_", "xox", "npm_", "aiza"),
		newShape(`()A[KS]IA[A-Z0-9]{16}`, "akia", "asia"),
		newShape(`()eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, "eyj"),
		newShape(`(?i)(`+secretName+`\\?["']?[ \t]*(?::=|=>|[=:])[ \t]*)(?:\\?"[^"\n]*"?|'[^'\n]*'?|(?:(?:basic|bearer|token) )?[^\s"',;&=]+)`, nameHints...),
		newShape(`(?i)(--[\w-]*`+secretName+`(?: +|", ?))(?:"[^"]*"?|[^\s"'-]\S*)`, nameHints...),
	}
)

// Text returns text with each secret replaced by Mark.
func Text(text string) string {
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if s.hinted(lower) {
			text = s.expression().ReplaceAllString(text, "${1}"+Mark+"${2}")
		}
	}
	return text
}

func namesSecret(key string) bool {
	return name.hinted(strings.ToLower(key)) && name.expression().MatchString(key)
}

// Member returns a copy of the decoded JSON value that is held under key. What a
// key or a flag names as a secret becomes Mark; other strings go through clean.
func Member(key string, value any, clean func(string) string) any {
	if namesSecret(key) {
		return Mark
	}
	switch value := value.(type) {
	case string:
		return clean(value)
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, member := range value {
			copied[clean(key)] = Member(key, member, clean)
		}
		return copied
	case []any:
		copied, flag := make([]any, len(value)), ""
		for i, item := range value {
			copied[i] = Member(flag, item, clean)
			if flag, _ = item.(string); !strings.HasPrefix(flag, "-") || strings.Contains(flag, "=") {
				flag = ""
			}
		}
		return copied
	}
	return value
}
