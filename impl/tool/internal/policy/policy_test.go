package policy

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/tool"
)

func TestFirstReleaseStillOpens(t *testing.T) {
	saved, err := os.ReadFile("testdata/first.toml")
	if err != nil {
		t.Fatal(err)
	}
	want := Default()
	want.Hide, want.Write, want.Env = []string{"secrets/", "*.sqlite", "!public.pem"}, []string{"src", "docs", "go.mod"}, []string{"PATH", "LC_*"}
	want.Trust = Match{[]tool.Risk{tool.Write}, []string{"words"}, [][]string{{"go", "test"}, {"git", "status"}}}
	want.Deny = Match{[]tool.Risk{tool.Network}, []string{"proposal"}, [][]string{{"git", "push"}}}
	want.Exec = Exec{Commands: []string{"go", "git", "make"}, TimeoutMS: 20000, MaxTimeoutMS: 120000, MaxOutputBytes: 100000,
		Readable: []string{"~/go/pkg/mod", "$GOROOT", "/srv/toolchain"}, AllowTrackedSecrets: true}
	want.Approvals.ExpireMinutes = 60
	for _, text := range []string{string(saved), "\uFEFF" + strings.ReplaceAll(string(saved), "\n", "\r\n")} {
		got, err := Parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestTemplateSpellsOutTheDefaults(t *testing.T) {
	got, err := Parse([]byte(Template))
	if diff := cmp.Diff(Default(), got, cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestNarrowing(t *testing.T) {
	got, err := Parse([]byte("write = []\n[exec]\ncommands = []\nmax_timeout_ms = 500"))
	if err != nil || got.Write == nil || len(got.Write)+len(got.Exec.Commands) > 0 || got.Exec.TimeoutMS != 500 {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nhidden = []":                                   `:2: unknown key "hidden"`,
		"[exec]\r\n\r\nhide = []":                         `:3: unknown key "exec.hide"`,
		"\uFEFFhide = [\r\n 'a',\r\n '[',\r\n]":           `:3: hide: "["`,
		"\nhide = '.env'":                                 `:2: hide takes a list`,
		"hide = ['a']\nHIDE = ['b']":                      `:2: unknown key "HIDE"`,
		"\nexec = { Commands = [] }":                      `:2: unknown key "exec.Commands"`,
		"\n[Deny]":                                        `:2: unknown key "Deny"`,
		"\nhide = [“a”]":                                  `:2: unexpected character U+201C`,
		"hide\u00a0= []":                                  `:1: unexpected character U+00A0`,
		"trust = ['write']":                               `:1: trust takes a table`,
		"[exec]\ntimeout_ms = '10s'":                      `:2: exec.timeout_ms takes a whole number`,
		"[deny]\ntools = ['words',\n'Exec']":              `:3: deny.tools: "Exec" is spelled "exec"`,
		"deny.tools = ['edit, exec']":                     `:1: deny.tools:`,
		"hide = [\n":                                      `:`,
		"hide = []\nhide = []":                            `:2: `,
		"write = ['src/**']":                              `:1: write: "src/**" is a pattern`,
		"write = ['a',\n'../b']":                          `:2: write: "../b"`,
		"write = ['/']":                                   `:1: write: "/"`,
		"env = ['A=1']":                                   `:1: env:`,
		"[trust]\nrisks = []\n[deny]\nrisks = ['netwrk']": `:4: deny.risks: "netwrk"`,
		"[deny]\ncommands = [['a'],\n['git push']]":       `:3: deny.commands:`,
		"[trust]\ncommands = [[]]":                        `:2: trust.commands:`,
		"[trust]\ncommands = ['go test']":                 `:2: trust.commands takes a list of lists`,
		"\nexec.timeout_ms = 40000":                       `:2: exec.timeout_ms: 40000 is not from 1 to 30000`,
		"\nexec = { max_output_bytes = -1 }":              `:2: exec.max_output_bytes:`,
		"[exec]\nreadable = ['lib']":                      `:2: exec.readable:`,
		"\xff\xfeh\x00":                                   `: it is not UTF-8`,
		"hide = " + strings.Repeat("[", 500_000):          `:`,
		strings.Repeat("#", maxBytes+1):                   `: it is over the limit`,
	} {
		if _, err := Parse([]byte(text)); !errors.Is(err, fault.ConfigInvalid) || !strings.Contains(err.Error(), Path+want) {
			t.Errorf("%.60q: %.300v", text, err)
		}
	}
}

func TestEverySettingSaysWhatItTakes(t *testing.T) {
	all := keys([]byte(Template))
	if len(all) != len(shapes) {
		t.Errorf("the template has %d keys, and %d have a shape", len(all), len(shapes))
	}
	for _, key := range all {
		if _, err := Parse([]byte(key.name + " = 'text'")); err == nil || !strings.Contains(err.Error(), key.name+" takes ") {
			t.Errorf("%s: %v", key.name, err)
		}
	}
}

func TestPolicyBehindALinkIsRefused(t *testing.T) {
	for _, link := range []string{".toolgate/policy.toml => ../open/policy.toml", ".toolgate => open", ".toolgate/policy.toml => missing"} {
		if _, err := Load(testtree.Make(t, "open/policy.toml = hide = []", link)); !errors.Is(err, fault.ConfigInvalid) {
			t.Errorf("%s: %v", link, err)
		}
	}
}
