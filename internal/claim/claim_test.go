package claim

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/checkrelay/checkrelay/internal/bundle"
)

const file = `name = "sorted"
summary = """Two
lines."""
false_flags = ["everything"]
[obligations]
ProveSort = ["in_order"]
[cuts]
packages = ["a"]
io = ["a.Disk.Read"]
[cuts.functions]
"a.load" = "a.Load"
`

func read(texts ...string) ([]bundle.Claim, error) {
	module := fstest.MapFS{"a/.#editor.claim.toml": {Data: []byte("junk")}}
	for i, text := range texts {
		module["a/"+strings.Repeat("x", i+1)+Suffix] = &fstest.MapFile{Data: []byte(text)}
	}
	return ReadAll(module, map[string]string{"a": "example.com/m/a"})
}

func TestRead(t *testing.T) {
	want := []bundle.Claim{{Package: "example.com/m/a", Path: "a/x.claim.toml", Declaration: bundle.Declaration{
		Name: "sorted", Summary: "Two\nlines.", FalseFlags: []string{"everything"},
		Obligations: map[string][]string{"ProveSort": {"in_order"}},
		Cuts:        &bundle.Cuts{Packages: []string{"a"}, IO: []string{"a.Disk.Read"}, Functions: map[string]string{"a.load": "a.Load"}},
	}}}
	for _, text := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")} {
		got, err := read(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestBadClaims(t *testing.T) {
	with := func(old, new string) []string { return []string{strings.Replace(file, old, new, 1)} }
	for want, texts := range map[string][]string{
		`x.claim.toml:4: unknown key "false_flag"`: with("false_flags", "false_flag"),
		`unknown key "cuts.package"`:               with("packages", "package"),
		`unknown key "False_flags"`:                with("[obligations]", "False_flags = []\n[obligations]"),
		`unknown key "cuts.Packages"`:              with("packages", "Packages"),
		"no value for name":                        with(`name = "sorted"`, ""),
		"rests on nothing":                         with(`ProveSort = ["in_order"]`, ""),
		"no obligation is listed for ProveSort":    with(`"in_order"`, ""),
		"[cuts] needs":                             with(`"a.Disk.Read"`, ""),
		"the false flag sorted is a claim":         with("everything", "sorted"),
		"also declared in a/x.claim.toml":          {file, file},
	} {
		if _, err := read(texts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
