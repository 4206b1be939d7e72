package redact

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	filler := strings.Repeat("x", 16)
	for text, want := range map[string]string{
		"DB_PASSWORD=abc next":                            "DB_PASSWORD=# next",
		`{"api_key": "a b", "n": 1}`:                      `{"api_key": #, "n": 1}`,
		`["--token","abc","d"]`:                           `["--token",#,"d"]`,
		"tool --auth-token abc d":                         "tool --auth-token # d",
		"Authorization: Basic abc":                        "Authorization: #",
		"a Bearer abcdefgh.i b":                           "a Bearer # b",
		"postgres://me:abc@db/x":                          "postgres://me:#@db/x",
		"use ghp_" + filler:                               "use #",
		"AKIA" + strings.ToUpper(filler):                  "#",
		"eyJ" + filler + "." + filler + ".x y":            "# y",
		"a\n-----BEGIN EC PRIVATE KEY-----\nabc, cut off": "a\n#",
		"if token == nil { max_tokens: 5 }":               "if token == nil { max_tokens: 5 }",
		"task-" + filler + " http://host:80/a@b":          "task-" + filler + " http://host:80/a@b",
	} {
		if got := strings.ReplaceAll(Text(text), Mark, "#"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
