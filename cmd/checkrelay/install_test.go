package main

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

var install = flag.Bool("install", false, "also test installing the committed source, which compiles it all afresh")

// TestInstall checks a new module, far from the checkout, with a binary that was built
// here and with one that go install made from a git URL. It uses no network.
func TestInstall(t *testing.T) {
	if !*install {
		t.Skip("run with -install")
	}
	testenv.Tool(t, "git")
	here := shell{TB: t, dir: "../.."}
	here.run("go", "mod", "download")
	downloads, _ := here.run("go", "env", "GOMODCACHE")
	commit, _ := here.run("git", "rev-parse", "HEAD")
	commit = strings.TrimSpace(commit)
	origin := t.TempDir()
	here.run("git", "init", "--quiet", "--bare", "--initial-branch=main", origin)
	here.run("git", "-C", origin, "config", "receive.shallowUpdate", "true")
	here.run("git", "push", "--quiet", origin, "HEAD:refs/heads/main")

	bin := t.TempDir()
	module := shell{t, t.TempDir(), []string{
		"GOBIN=" + bin, "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOWORK=off", "GOTOOLCHAIN=local",
		"GOPROXY=" + fileURL(filepath.Join(strings.TrimSpace(downloads), "cache", "download")),
		"GONOPROXY=" + modulePath, "GOSUMDB=off",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url." + fileURL(origin) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
	}}
	module.run("go", "install", modulePath+"/cmd/checkrelay@main")
	installed, err := exec.LookPath(filepath.Join(bin, "checkrelay"))
	if err != nil {
		t.Fatal(err)
	}
	if version, _ := module.run(installed, "--version"); !strings.Contains(version, commit[:12]) {
		t.Errorf("%s does not name the commit %s", version, commit)
	}

	module.write("m_test.go", freshHarness)
	module.run("go", "mod", "init", "example.com/m")
	module.run("go", "get", modulePath+"/prove@main")
	module.run("go", "test", ".")
	for _, checker := range []string{buildChecker(t), installed} {
		evidence := t.TempDir()
		if out, _ := module.run(checker, "check", "--no-cache", "--output", evidence); !strings.Contains(out, "passed: 3 proved") {
			t.Errorf("%s printed:\n%s", checker, out)
		}
		module.run(checker, "audit", "--solver", "z3", "--source", ".", evidence)
	}
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }
