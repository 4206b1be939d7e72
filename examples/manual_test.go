package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

// The commands of these pages run in one new module, in this order, and those of
// bundlePages after it has a bundle. Any other page gets a workspace of its own.
var (
	modulePages = []string{"docs/first-steps.md", "docs/harness-api.md", "docs/mutants-and-claims.md", "docs/commands.md"}
	bundlePages = []string{"README.md", "artifacts/README.md"}
)

// TestManualCommands does what a reader of the manual does.
func TestManualCommands(t *testing.T) {
	testenv.Tool(t, "sh")
	bin := t.TempDir()
	t.Setenv("CHECKOUT", checkout(t))
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CHECKRELAY_CACHE", t.TempDir())
	if output, err := exec.CommandContext(t.Context(), "go", "install", "../cmd/checkrelay", "../cmd/toolgate").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	t.Run("module", func(t *testing.T) {
		testenv.Tool(t, "z3")
		r := newReader(t)
		r.write("go.sum", readFile(t, "go.sum")) // so that go mod tidy need not ask for checksums
		for _, page := range modulePages {
			r.follow(page)
		}
		r.run("checkrelay check --output artifacts/bundle", "") // as make check does
		for _, page := range bundlePages {
			r.follow(page)
		}
	})
	for _, page := range manualPages(t) {
		if slices.Contains(modulePages, page) || slices.Contains(bundlePages, page) || !codeBlock.MatchString(readFile(t, page)) {
			continue
		}
		t.Run(page, func(t *testing.T) {
			if page == "docs/sandbox.md" {
				testenv.Tool(t, "bwrap")
			}
			newWorkspace(t).follow(page)
		})
	}
}

// newWorkspace returns a reader in the project that toolgate's pages speak of.
func newWorkspace(t *testing.T) reader {
	r := newReader(t)
	r.write("go.mod", "module example.com/project\n")
	r.write("main.go", "package main\n\n// main has no colour.\nfunc main() {}\n")
	r.write("notes.md", "One. Two. Three.\n")
	r.write("docs/index.md", "")
	r.write("hr/pay.csv", "name,pay\n")
	r.write("hr/.toolgate/rules.toml", "confidential = true\n")
	if err := os.Symlink(filepath.FromSlash("../hr/pay.csv"), filepath.Join(r.dir, "docs", "pay")); err != nil {
		t.Skipf("cannot make a link: %v", err)
	}
	r.run(`toolgate call read '{"path": "notes.md"}'`, "") // so that there is a ledger
	return r
}

// exemptions are the only commands that are not run.
var exemptions = []struct {
	command *regexp.Regexp
	why     string
}{
	{regexp.MustCompile(`^toolgate (serve|review|relay)\b`), "it serves until it is stopped"},
	{regexp.MustCompile(`^make (check|test)\b`), ".ci/run runs it"},
	{regexp.MustCompile(`^go test \./`), "it runs this repository's own tests or benchmarks"},
	{regexp.MustCompile(`^checkrelay (check|mutate) .*\./obligations/`), "it proves this repository's own systems, which is slow"},
	{
		regexp.MustCompile(`^(git config --global |export GOPRIVATE=|go (install|get) \S+@main$)`),
		"it changes the user's settings; cmd/checkrelay's TestInstall does the same in private",
	},
}

var (
	packagePath = regexp.MustCompile(` \./([\w/]+)`)
	subcommand  = regexp.MustCompile(`^(toolgate|checkrelay) \w+`)
)

// exempt reports whether a command is not to be run. If so, it checks what it
// can without: that its packages exist, and that our commands know its flags.
func (r reader) exempt(command string) bool {
	for _, exemption := range exemptions {
		if !exemption.command.MatchString(command) {
			continue
		}
		r.t.Logf("not run, as %s: %s", exemption.why, command)
		for _, path := range packagePath.FindAllStringSubmatch(command, -1) {
			if _, err := os.Stat(filepath.Join(checkout(r.t), path[1])); err != nil {
				r.t.Errorf("%s: %v", command, err)
			}
		}
		if name := subcommand.FindString(command); name != "" {
			r.run(name+" --help"+strings.TrimPrefix(command, name), "... Usage: "+name+" ...")
		}
		return true
	}
	return false
}
