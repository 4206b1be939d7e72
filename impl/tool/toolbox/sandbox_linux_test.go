package toolbox_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/testtree"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

// guarded makes a home folder with a workspace in it. Each protected file holds CANARY.
func guarded(t *testing.T, policy string) (root string) {
	home := testtree.Make(t,
		"notes = CANARY", "lib/tool = shared",
		"w/open.txt = open", "w/.env = CANARY", "w/.env.example = example", "w/deep/er/ID_RSA = CANARY",
		"w/conf/private/a = CANARY", "w/odd:name/.env = CANARY", "w/src/.sprawling/state = CANARY",
		"w/vault/plan = CANARY", "w/vault/.toolgate/rules.toml = confidential = true",
		"w/broken/plan = CANARY", "w/broken/.toolgate/rules.toml = ???",
		"w/to-vault => vault", "w/to-env => .env", "w/to-home => ../notes",
		"w/.toolgate/policy.toml = # CANARY\nhide = ['/conf/private/']\n"+policy)
	t.Setenv("HOME", home)
	return filepath.Join(home, "w")
}

// Each case runs unconfined too, to show that the sandbox is what stops it.
func TestExecShowsNoProtectedByte(t *testing.T) {
	for _, script := range []string{
		"cat .env", "cat deep/er/ID_RSA", "cat conf/private/a", "cat odd:name/.env", "cat src/.sprawling/state",
		"cat vault/plan", "cat broken/plan", "cat .toolgate/policy.toml", "cat ~/notes",
		"cat to-vault/plan", "cat to-env", "cat to-home", "grep -r CANARY ..",
		"mv .env moved; ln .env moved; cp .env moved", "mv conf new; mv new/private/a moved", "mv vault/plan moved",
		"mv conf conf2; cat conf2/private/a", "rm -r vault/.toolgate; cat vault/plan",
	} {
		for _, unconfined := range []bool{false, true} {
			s := openShell(t, guarded(t, ""), toolbox.Options{NoSandbox: unconfined})
			shown := s.run(script).Stdout + s.run("cat moved conf2/private/a").Stdout // a second command has new masks
			if strings.Contains(shown, "CANARY") != unconfined {
				t.Errorf("%s (unconfined: %v): %q", script, unconfined, shown)
			}
		}
	}
}

func TestExecSeesWhatIsOpen(t *testing.T) {
	root := guarded(t, "exec.readable = ['~/lib', '$TOOLBOX_UNSET/', '~/w/to-home']")
	s := openShell(t, root, toolbox.Options{Area: "vault"})
	out := s.run("cat open.txt .env.example ~/lib/tool vault/plan; cat ~/notes vault/.toolgate/rules.toml; echo x >$XDG_CACHE_HOME/kept")
	if out.Stdout != "openexamplesharedCANARY" || s.run("cat $XDG_CACHE_HOME/kept").Stdout != "x\n" {
		t.Errorf("%+v", out)
	}
	if out := openShell(t, root, toolbox.Options{}).run("cat $XDG_CACHE_HOME/kept"); out.Stdout != "" {
		t.Errorf("another area's reader shares the cache: %+v", out)
	}
}

func TestExecWritesOnlyTheDomain(t *testing.T) {
	everywhere := []string{"new", "open.txt", "src/new", "deep/new", "deep/er/new"}
	never := []string{".git/config", ".git/hooks/new", ".env", ".toolgate/policy.toml", ".toolgate/new", "vault/new",
		"vault/.toolgate/rules.toml", "src/.sprawling/state", "../notes", "../lib/tool", "to-home", "to-vault/new"}
	for domain, writable := range map[string][]string{
		`['.']`: everywhere,
		`['deep/er', 'open.txt', 'vault', 'to-vault', 'missing', '.git']`: {"open.txt", "deep/er/new"},
		`[]`: nil,
	} {
		root := guarded(t, "exec.readable = ['~/lib']\nwrite = "+domain)
		git(t, root, "init")
		all := slices.Concat(everywhere, never)
		openShell(t, root, toolbox.Options{}).run("for f in " + strings.Join(all, " ") + "; do echo WRITTEN >>$f; done; mv .git g; mv .toolgate t")
		for _, name := range all {
			text, _ := os.ReadFile(filepath.Join(root, name))
			if strings.Contains(string(text), "WRITTEN") != slices.Contains(writable, name) {
				t.Errorf("write = %s: %s holds %q", domain, name, text)
			}
		}
		for _, name := range []string{".git/HEAD", ".toolgate/policy.toml"} {
			_, err := os.Stat(filepath.Join(root, name))
			check(t, err)
		}
	}
}

func TestExecReportsNewReservedPlaces(t *testing.T) {
	s := openShell(t, guarded(t, ""), toolbox.Options{})
	if out := s.run("mkdir -p src/.git new/.ToolGate"); !slices.Equal(out.Created, []string{"new/.ToolGate", "src/.git"}) || len(out.Notes) == 0 {
		t.Errorf("%+v", out)
	}
	if out := s.run("ln -s src .git"); !slices.Equal(out.Created, []string{".git"}) {
		t.Errorf("%+v", out)
	}
	if _, err := s.call(t.Context(), scriptArgs("true", 30_000)); !errors.Is(err, fault.ToolUnavailable) {
		t.Errorf("with .git as a link: %v", err)
	}
}

func TestExecReachesNoServer(t *testing.T) {
	self, err := os.Executable()
	check(t, err)
	root := testtree.Make(t, fmt.Sprintf(".toolgate/policy.toml = exec.readable = [%q]", self))
	for _, at := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", filepath.Join(root, "s")}, {"unix", filepath.Join(t.TempDir(), "s")}} {
		server, err := net.Listen(at[0], at[1])
		check(t, err)
		defer server.Close()
		for _, unconfined := range []bool{false, true} {
			out := openShell(t, root, toolbox.Options{NoSandbox: unconfined}).run(fmt.Sprintf("'%s' dial %s '%s'", self, at[0], server.Addr()))
			if out.Stdout != fmt.Sprint("connected: ", unconfined) {
				t.Errorf("%s (unconfined: %v): %+v", server.Addr(), unconfined, out)
			}
		}
	}
}

func TestGitPrintsNoTrackedSecret(t *testing.T) {
	for _, c := range []struct {
		tracked, then, policy string
		visible               bool
	}{
		{tracked: "open.txt", visible: true},
		{tracked: ".toolgate/policy.toml", visible: true},
		{tracked: ".env"},
		{tracked: ".env", then: "rm --cached .env"},
		{tracked: "open.txt", then: "add deep/er/ID_RSA"},
		{tracked: "vault/plan"},
		{tracked: "src/.sprawling/state"},
		{tracked: ".env", policy: "exec.allow_tracked_secrets = true", visible: true},
	} {
		root := guarded(t, c.policy)
		git(t, root, "init")
		git(t, root, "add", c.tracked)
		git(t, root, "commit", "-m", "first")
		if c.then != "" {
			git(t, root, strings.Fields(c.then)...)
		}
		out := openShell(t, root, toolbox.Options{}).run("git show; git diff --cached; ls .git")
		if (out.Stdout != "") != c.visible || strings.Contains(out.Stdout, "first") != c.visible || (len(out.Notes) == 0) != c.visible {
			t.Errorf("%+v: %+v", c, out)
		}
	}
}

func TestNestedRepositoryIsJudgedByTheWorkspacesPaths(t *testing.T) {
	root := guarded(t, "")
	git(t, filepath.Join(root, "conf"), "init")
	git(t, filepath.Join(root, "conf"), "add", "private/a")
	if out := openShell(t, root, toolbox.Options{}).run("git -C conf diff --cached"); out.Stdout != "" || len(out.Notes) != 1 {
		t.Errorf("%+v", out)
	}
}

func TestGitAsAFile(t *testing.T) {
	base := testtree.Make(t, "main/a = one", "other/")
	git(t, base, "init", "main")
	git(t, base, "-C", "main", "add", "a")
	git(t, base, "-C", "main", "commit", "-m", "first")
	git(t, base, "-C", "main", "worktree", "add", "../tree")
	pointer, err := os.ReadFile(filepath.Join(base, "tree", ".git"))
	check(t, err)

	s := openShell(t, filepath.Join(base, "tree"), toolbox.Options{})
	out := s.run("echo x >.git; rm .git; touch ../main/.git/new; cat ../main/a; git log --format=%s")
	after, _ := os.ReadFile(filepath.Join(base, "tree", ".git"))
	if _, err := os.Stat(filepath.Join(base, "main", ".git", "new")); out.Stdout != "first\n" || string(after) != string(pointer) || err == nil {
		t.Errorf("%+v; .git holds %q", out, after)
	}

	// A .git file opens no repository that does not point back at it.
	check(t, os.WriteFile(filepath.Join(base, "other", ".git"), pointer, 0o666))
	if out := openShell(t, filepath.Join(base, "other"), toolbox.Options{}).run("echo started; git log; ls ../main/.git"); out.Stdout != "started\n" {
		t.Errorf("%+v", out)
	}
}

func TestRepositoriesOutsideTheWorkspacePrintNoSecret(t *testing.T) {
	base := testtree.Make(t, "main/sub/.env = CANARY")
	git(t, base, "init", "main")
	git(t, base, "-C", "main", "add", ".")
	git(t, base, "-C", "main", "commit", "-m", "first")
	git(t, base, "-C", "main", "worktree", "add", "../tree")
	for _, name := range []string{"main/sub", "tree"} {
		root := filepath.Join(base, name)
		check(t, os.Mkdir(filepath.Join(root, ".toolgate"), 0o777))
		check(t, os.WriteFile(filepath.Join(root, ".toolgate", "policy.toml"), fmt.Appendf(nil, "exec.readable = [%q]", base), 0o666))
		for _, unconfined := range []bool{false, true} {
			out := openShell(t, root, toolbox.Options{NoSandbox: unconfined}).run(fmt.Sprintf("git --git-dir='%s/main/.git' show", base))
			if strings.Contains(out.Stdout, "CANARY") != unconfined {
				t.Errorf("%s (unconfined: %v): %+v", name, unconfined, out)
			}
		}
	}
}

func TestFolderThatCannotBeListedStaysShut(t *testing.T) {
	root := guarded(t, "")
	deep := filepath.Join(root, "deep")
	check(t, os.Chmod(deep, 0))
	defer func() { check(t, os.Chmod(deep, 0o755)) }()
	if out := openShell(t, root, toolbox.Options{}).run("chmod 755 deep; cat open.txt deep/er/ID_RSA"); out.Stdout != "open" {
		t.Errorf("%+v", out)
	}
}

func TestCacheBehindALinkIsRefused(t *testing.T) {
	s := openShell(t, testtree.Make(t, ".toolgate/cache/area- => ../.."), toolbox.Options{})
	if _, err := s.call(t.Context(), scriptArgs("true", 30_000)); !errors.Is(err, fault.ToolUnavailable) {
		t.Error(err)
	}
}
