//go:build unix

package gate

import (
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/internal/testenv"
	model "github.com/checkrelay/checkrelay/model/gate"
)

// A node is a folder, a link if it has a target, or else a file that holds its own path.
type node struct {
	folder bool
	target string
}

// A tree is the test's own account of a real folder, by absolute path. It
// resolves links without asking the system.
type tree struct {
	top, root string
	nodes     map[string]node
}

var treeNames = []string{"a", "a", "b", "b", "secret", "garbled", "own", ".git", ".ENV", "odd."}

func drawTree(t *rapid.T, top string) tree {
	tr := tree{top, top + "/site", map[string]node{}}
	for above := top; above != "/"; above = path.Dir(above) {
		tr.nodes[above] = node{folder: true}
	}
	folders := []string{tr.root, top + "/site2"}
	for _, area := range []string{"secret", "garbled", "own", "a"} {
		folders = append(folders, tr.root+"/"+area)
	}
	for _, folder := range folders {
		tr.nodes[folder] = node{folder: true}
		must(t, os.Mkdir(folder, 0o777))
	}
	for area, text := range map[string]string{"secret": "confidential = true", "own": "confidential = true", "garbled": "confidential"} {
		must(t, os.Mkdir(tr.root+"/"+area+"/.toolgate", 0o777))
		must(t, os.WriteFile(tr.root+"/"+area+"/.toolgate/rules.toml", []byte(text), 0o666))
	}
	made := slices.Clone(folders)
	for range rapid.IntRange(4, 24).Draw(t, "entries") {
		folder := rapid.SampledFrom(folders).Draw(t, "in")
		name := folder + "/" + rapid.SampledFrom(treeNames).Draw(t, "name")
		if _, taken := tr.nodes[name]; taken {
			continue
		}
		switch rapid.SampledFrom([]string{"link", "link", "file", "folder"}).Draw(t, "kind") {
		case "folder":
			tr.nodes[name], folders = node{folder: true}, append(folders, name)
			must(t, os.Mkdir(name, 0o777))
		case "file":
			tr.nodes[name] = node{}
			must(t, os.WriteFile(name, []byte(name), 0o666))
		default:
			target := rapid.SampledFrom(append(made, name)).Draw(t, "target")
			if rapid.Bool().Draw(t, "relative") {
				target, _ = filepath.Rel(folder, target)
			}
			target += rapid.SampledFrom([]string{"", "", "", "/..", "/a", "/../b"}).Draw(t, "beyond")
			tr.nodes[name] = node{target: target}
			must(t, os.Symlink(target, name))
		}
		made = append(made, name)
	}
	return tr
}

// resolve follows the segments of name from the real folder at.
func (tr tree) resolve(at, name string, depth int) (resolved string, found bool) {
	if strings.HasPrefix(name, "/") {
		at = ""
	}
	for segment := range strings.SplitSeq(name, "/") {
		next, exists := tr.nodes[at+"/"+segment]
		switch {
		case at != "" && !tr.nodes[at].folder:
			return "", false
		case segment == "" || segment == ".":
		case segment == "..":
			at = at[:max(0, strings.LastIndex(at, "/"))]
		case !exists:
			return "", false
		case next.target == "":
			at += "/" + segment
		case depth > 30:
			return "", false
		default:
			if at, found = tr.resolve(at, next.target, depth+1); !found {
				return "", false
			}
		}
	}
	return at, true
}

func (tr tree) entry(name string) model.Entry {
	if resolved, found := tr.resolve("", name, 0); found {
		return model.Entry{Exists: true, Resolves: true, Real: resolved}
	}
	folder, _ := tr.resolve("", path.Dir(name), 0)
	_, exists := tr.nodes[folder+"/"+path.Base(name)]
	return model.Entry{Exists: exists}
}

func (tr tree) rules(address string) (readable, open bool) {
	if slices.Contains(strings.Split(address, "/"), ".ENV") {
		return true, false
	}
	area, _, _ := strings.Cut(address, "/")
	if area == "own" {
		return true, true
	}
	folder := tr.entry(tr.root + "/" + area).Real
	return folder != tr.root+"/garbled", folder != tr.root+"/secret" && folder != tr.root+"/own"
}

func (tr tree) locate(asked string) (address string, present bool, refusal model.Refusal) {
	world := model.World{Root: tr.root, Rules: tr.rules, Disk: tr.entry, Parses: model.Parses, Reserved: model.Reserved}
	if refusal := world.Admit(asked); refusal != (model.Refusal{}) {
		return "", false, refusal
	}
	return world.Land(asked)
}

func TestRandomTrees(t *testing.T) {
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	seen := map[string]bool{}
	testenv.Property(t, 150, func(t *rapid.T) {
		top := scratch + "/top"
		must(t, os.Mkdir(top, 0o777))
		defer os.RemoveAll(top)
		tr := drawTree(t, top)
		workspace, err := gate.OpenWorkspace(tr.root, gate.Options{Area: "own"})
		must(t, err)
		defer workspace.Close()

		for _, name := range slices.Sorted(maps.Keys(tr.nodes)) {
			if inside, ok := strings.CutPrefix(name, tr.root+"/"); ok {
				for _, beyond := range []string{"", "/a", "/b", "/secret", "/site/a", "/a/b", "/.git"} {
					seen[compareLocate(t, tr, workspace, inside+beyond)] = true
				}
			}
		}
		compareWalk(t, tr, workspace)
	})
	for _, outcome := range []string{"read", "linked", "absent", "grammar", "reserved", "confidential", "rules_unreadable", "outside", "unresolved"} {
		if !seen[outcome] {
			t.Errorf("no tree gave the outcome %q", outcome)
		}
	}
}

func compareLocate(t *rapid.T, tr tree, workspace *gate.Workspace, asked string) (outcome string) {
	address, present, refusal := tr.locate(asked)
	at, err := workspace.Locate(asked)
	if refusalOf(err) != refusal || at.Address().String() != address || at.Present() != present {
		t.Fatalf("Locate(%q) = %v, %v; want %q, %v, %v", asked, at, err, address, present, refusal)
	}
	if err != nil {
		return refusal.Rule
	}
	file, _, err := workspace.Open(at)
	if !present && errors.Is(err, fault.PathNotFound) {
		return "absent"
	}
	if tr.nodes[pathOf(tr.root, address)].folder && errors.Is(err, gate.ErrFolder) {
		return "folder"
	}
	must(t, err)
	defer file.Close()
	if content, _ := io.ReadAll(file); string(content) != pathOf(tr.root, address) {
		t.Fatalf("%q landed at %q and read %q", asked, address, content)
	}
	if address != asked {
		return "linked"
	}
	return "read"
}

// compareWalk checks that a walk finds exactly the files that Locate lets through.
func compareWalk(t *rapid.T, tr tree, workspace *gate.Workspace) {
	want, got := map[string]string{}, map[string]string{}
	for name := range tr.nodes {
		if inside, ok := strings.CutPrefix(name, tr.root+"/"); ok {
			if address, present, _ := tr.locate(inside); present && !tr.nodes[pathOf(tr.root, address)].folder {
				want[inside] = address
			}
		}
	}
	root, err := workspace.Locate(".")
	must(t, err)
	for folders := []gate.Landing{root}; len(folders) > 0; folders = folders[1:] {
		entries, err := workspace.List(folders[0])
		must(t, err)
		for _, entry := range entries {
			switch entry.Kind {
			case gate.Directory:
				folders = append(folders, entry.Landing)
			case gate.File:
				got[path.Join(folders[0].Address().String(), entry.Name)] = entry.Landing.Address().String()
			}
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("the walk found %v, want %v", got, want)
	}
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
