package gate_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

const closedHR = "hr/.toolgate/rules.toml = confidential = true"

func open(t testing.TB, root string, options gate.Options) *gate.Workspace {
	t.Helper()
	workspace, err := gate.OpenWorkspace(root, options)
	must(t, err)
	t.Cleanup(func() { workspace.Close() })
	return workspace
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	const rules = "a/.toolgate/rules.toml"
	for entry, want := range map[string]gate.Verdict{
		"a/":                              {Access: gate.Open},
		"a = a plain file":                {Access: gate.Open},
		"a/.toolgate/":                    {Access: gate.Open},
		"a/.toolgate = a plain file":      {Access: gate.Open},
		rules:                             {Access: gate.Open},
		rules + " = confidential = false": {Access: gate.Open},
		rules + " = \uFEFF# é\r\n\r\n  confidential=true\r\n":  {Access: gate.Confidential},
		rules + " = \nconfidental = true":                      {Cause: "line 2"},
		rules + " = confidential = \"false\"":                  {Cause: "line 1"},
		rules + " = confidential = True":                       {Cause: "line 1"},
		rules + " = [rules]\nconfidential = true":              {Cause: "line 1"},
		rules + " = confidential = true\nConfidential = false": {Cause: "the one setting"},
		rules + " = \xff\xfec\x00":                             {Cause: "UTF-16"},
		rules + " = " + strings.Repeat("#", 1<<17):             {Cause: "over 65536 bytes"},
		rules + "/":              {Cause: "rules.toml"},
		rules + " => nowhere":    {Cause: "link"},
		"a/.toolgate => nowhere": {Cause: "link"},
	} {
		got := open(t, testtree.Make(t, entry), gate.Options{}).AreaVerdict("a")
		if got.Access != want.Access || !strings.Contains(got.Cause, want.Cause) {
			t.Errorf("%.80q: got %+v, want %+v", entry, got, want)
		}
	}
}

func TestRulesTakeEffectAtOnce(t *testing.T) {
	root := testtree.Make(t, "hr/.toolgate/rules.toml")
	workspace := open(t, root, gate.Options{})
	_, err := workspace.Locate("hr/pay")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(root, "hr/.toolgate/rules.toml"), []byte("confidential = true"), 0o666))
	_, err = workspace.Locate("hr/pay")
	wantFault(t, err, fault.GateDenied, "confidential")
}

func TestHide(t *testing.T) {
	workspace := open(t, testtree.Make(t), gate.Options{Area: "own", Hide: append(gate.DefaultHide(), "/top", "Vault/", "conf/**/*.{yml,json}", "ключ*")})
	for path, hidden := range map[string]bool{
		".env": true, "own/.ENV": true, "a/.env.production": true, ".env/below": true, ".env/.env.example": true, "id_rsa": true, "tls.\u212aey": true,
		"top": true, "a/vault/x": true, "conf/x.yml": true, "conf/a/b/x.JSON": true, "КЛЮЧ.txt": true,
		".env.example": false, ".envrc": false, "id_rsa.pub": false, "a/top": false, "conf": false, "a/conf/x.yml": false,
	} {
		if _, err := workspace.Locate(path); errors.Is(err, fault.GateDenied) != hidden {
			t.Errorf("%s: got %v, want hidden to be %v", path, err, hidden)
		}
	}
	if _, hidden := open(t, testtree.Make(t), gate.Options{Hide: []string{}}).Hides(".env"); hidden {
		t.Error("an empty list hides .env")
	}
	if err := gate.CheckHide("dump-*:*.sql"); err != nil { // no address has a colon, but a command can open such a file
		t.Error(err)
	}
	// These would never match, and so would hide nothing without a word.
	for _, bad := range []string{"", "[a", "!", "a//b", "../a", "a.txt ", `secrets\a.txt`, "~/.ssh", "C:/a"} {
		wantFault(t, gate.CheckHide(bad), fault.ConfigInvalid, "")
	}
}

func TestBadWorkspace(t *testing.T) {
	root := testtree.Make(t)
	_, err := gate.OpenWorkspace(root+"/missing", gate.Options{})
	wantFault(t, err, fault.PathNotFound, "missing")
	_, err = gate.OpenWorkspace(root, gate.Options{Area: "a/b"})
	wantFault(t, err, fault.InvalidArgs, "not an area")
	_, err = gate.OpenWorkspace(root, gate.Options{Hide: []string{filepath.ToSlash(root) + "/secrets"}})
	wantFault(t, err, fault.ConfigInvalid, "")
}

func TestLocate(t *testing.T) {
	top := testtree.Make(t, "site/d/f", "site/"+closedHR, "site/hr/sub/", "site/.env => d/f", "site/loop => loop", "site2/f", "alias => site")
	workspace := open(t, top+"/alias", gate.Options{})
	for asked, want := range map[string]string{
		".": "", "./": "", "./d/": "d", "d/f/below": "d/f/below",
		top + "/site": "", top + "/alias/": "", top + "/alias/d/f": "d/f", top + "/site/d/../d/new": "d/new",
	} {
		if at, err := workspace.Locate(asked); err != nil || at.Address().String() != want {
			t.Errorf("Locate(%q) = %v, %v; want %q", asked, at, err, want)
		}
	}
	for asked, code := range map[string]fault.Code{
		"": fault.InvalidArgs, ".//d": fault.InvalidArgs, "../site2/f": fault.InvalidArgs,
		strings.Repeat("a/", 3000): fault.InvalidArgs, top + strings.Repeat("/site/..", 33): fault.InvalidArgs,
		"loop": fault.StorageFatal, strings.Repeat("n", 300): fault.StorageFatal,
		top: fault.GateDenied, top + "/site2/f": fault.GateDenied, top + "/site/.env": fault.GateDenied,
		top + "/site/missing/../d/f": fault.GateDenied,
	} {
		_, err := workspace.Locate(asked)
		wantFault(t, err, code, "")
	}
	_, there := workspace.Locate(top + "/site/hr/sub/../../d/f")
	_, notThere := workspace.Locate(top + "/site/hr/bus/../../d/f")
	if there == nil || notThere == nil || strings.Replace(there.Error(), "sub", "bus", 1) != notThere.Error() {
		t.Errorf("a detour tells what a closed area holds:\n%v\n%v", there, notThere)
	}
}

func TestOpenHoldsToWhatWasJudged(t *testing.T) {
	root := testtree.Make(t, "d/f = open", "g", closedHR, "hr/f = secret")
	workspace := open(t, root, gate.Options{})
	absent, _ := workspace.Locate("later")
	must(t, os.WriteFile(root+"/later", nil, 0o666))
	_, _, err := workspace.Open(absent)
	wantFault(t, err, fault.PathNotFound, "later")

	present, _ := workspace.Locate("d/f")
	file, opened, err := workspace.Open(present)
	must(t, err)
	file.Close()
	other, _ := os.Stat(root + "/g")
	must(t, workspace.StillJudged(present, opened))
	wantFault(t, workspace.StillJudged(present, other), fault.GateDenied, "changed")

	must(t, os.Rename(root+"/d", root+"/hr/moved"))
	if err := os.Symlink("hr/moved", root+"/d"); err != nil {
		t.Skip(err)
	}
	wantFault(t, workspace.StillJudged(present, opened), fault.GateDenied, "changed")
	_, _, err = workspace.Open(present)
	wantFault(t, err, fault.GateDenied, "changed")
}

func TestALandingIsJudgedByTheWorkspaceThatOpensIt(t *testing.T) {
	root := testtree.Make(t, ".env", "notes", closedHR, "hr/pay")
	lax, strict := open(t, root, gate.Options{Area: "hr", Hide: []string{}}), open(t, root, gate.Options{})
	landing := func(path string) gate.Landing {
		at, err := lax.Locate(path)
		must(t, err)
		return at
	}
	listed, err := lax.List(landing("hr"))
	must(t, err)
	for _, at := range []gate.Landing{landing(".env"), landing("hr/pay"), listed[0].Landing} {
		file, _, err := lax.Open(at)
		must(t, err)
		file.Close()
		_, _, err = strict.Open(at)
		wantFault(t, err, fault.GateDenied, "confidential")
	}
	_, err = strict.List(landing("hr"))
	wantFault(t, err, fault.GateDenied, "confidential")
	_, _, err = strict.Open(landing("hr/absent"))
	wantFault(t, err, fault.GateDenied, "confidential")

	file, _, err := strict.Open(landing("notes"))
	must(t, err)
	file.Close()
}

func TestFS(t *testing.T) {
	fsys := open(t, testtree.Make(t, "a = 1", "d/b = 22", "d/same => ../a", "d/up => ..", "d/pay => ../hr/pay", "d/gone => nowhere",
		".env", ".git/config", closedHR, "hr/pay"), gate.Options{}).FS()
	must(t, fstest.TestFS(fsys, "a", "d/b", "d/same"))
	var seen []string
	must(t, fs.WalkDir(fsys, ".", func(path string, _ fs.DirEntry, err error) error {
		seen = append(seen, path)
		return err
	}))
	if want := []string{".", "a", "d", "d/b", "d/same"}; !slices.Equal(seen, want) {
		t.Errorf("the walk saw %q, want %q", seen, want)
	}
	for name, want := range map[string]error{"d/pay": fs.ErrPermission, ".env": fault.GateDenied, "missing": fs.ErrNotExist, "./a": fs.ErrInvalid, "d/up/a": nil} {
		if _, err := fs.ReadFile(fsys, name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}
