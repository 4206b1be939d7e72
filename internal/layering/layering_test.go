// Package layering tests the rules on which package may depend on which.
package layering

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/checkrelay/checkrelay/"
	root   = "../.."
)

// neutral holds what is under internal but is not the checker.
var neutral = []string{"internal/cli", "internal/visible", "internal/testenv", "internal/layering"}

func under(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

func isChecker(pkg string) bool {
	return under(pkg, "internal", "prove", "replay", "cmd/checkrelay") && !under(pkg, neutral...)
}

// dependencies maps each of our packages to all of ours that it links.
func dependencies(t *testing.T) map[string][]string {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir, list.Stderr = root, os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], module)
		linked[pkg] = nil
		for _, dependency := range fields[1:] {
			if ours, ok := strings.CutPrefix(dependency, module); ok {
				linked[pkg] = append(linked[pkg], ours)
			}
		}
	}
	return linked
}

func TestImportRules(t *testing.T) {
	linked := dependencies(t)
	for _, rule := range []struct {
		why       string
		folders   []string
		forbidden func(dependency string) bool
	}{
		{"what ships does not depend on what checks it", []string{"impl", "cmd/toolgate"},
			func(d string) bool { return isChecker(d) || under(d, "model", "obligations") }},
		{"a model shares nothing with what it specifies", []string{"model"},
			func(d string) bool { return under(d, "impl") }},
		{"replay is independent of the symbolic side", []string{"replay"},
			func(d string) bool {
				return under(d, "internal/smt", "internal/term", "internal/symex", "internal/verify")
			}},
		{"the checker is general", []string{"internal", "prove", "replay", "cmd/checkrelay"},
			func(d string) bool { return under(d, "impl", "model", "obligations") }},
	} {
		covered := 0
		for pkg, dependencies := range linked {
			if !under(pkg, rule.folders...) {
				continue
			}
			covered++
			if i := slices.IndexFunc(dependencies, rule.forbidden); i >= 0 {
				t.Errorf("%s links %s, but %s", pkg, dependencies[i], rule.why)
			}
		}
		if covered == 0 {
			t.Errorf("no package is under %v", rule.folders)
		}
	}
}

func TestTheCheckerNamesNoSystem(t *testing.T) {
	system := regexp.MustCompile(`(?i)\b(relay|gate|ledger|proposal)s?\b`)
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !isChecker(path.Dir(name)) || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(tree, name)
		if word := system.Find(source); word != nil {
			t.Errorf("%s speaks of %q", name, word)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
