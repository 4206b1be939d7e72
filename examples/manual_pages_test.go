package examples_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestManualLinks(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			if strings.HasPrefix(match[1], "https://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(filepath.Join(checkout(t), target)); err != nil {
				t.Errorf("%s links to %s: %v", page, match[1], err)
			} else if hasAnchor && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, match[1])
			}
		}
	}
}

func TestManualListsEveryClaim(t *testing.T) {
	page := readFile(t, "docs/claims.md")
	files := glob(t, "obligations/*/*.claim.toml")
	for _, file := range files {
		var claim struct {
			Name    string
			Mutants []string
		}
		if err := toml.Unmarshal([]byte(readFile(t, file)), &claim); err != nil {
			t.Fatal(err)
		}
		folder := path.Base(path.Dir(file))
		row := fmt.Sprintf("(?m)^\\| \\[`%s`\\].* \\| `%s` \\| .* \\| %d \\|$", claim.Name, folder, len(claim.Mutants))
		if !regexp.MustCompile(row).MatchString(page) {
			t.Errorf("docs/claims.md has no row for %s in %s, with %d mutants", claim.Name, folder, len(claim.Mutants))
		}
	}
	if rows := strings.Count(page, "\n| [`"); rows != len(files) {
		t.Errorf("docs/claims.md lists %d claims, and there are %d", rows, len(files))
	}
}

// anchors returns a page's headings as GitHub spells them in links.
func anchors(t *testing.T, page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func prose(t *testing.T, page string) string {
	return codeBlock.ReplaceAllString(readFile(t, page), "")
}

func manualPages(t *testing.T) []string {
	return slices.Concat(glob(t, "*.md"), glob(t, "*/*.md"))
}

func glob(t *testing.T, pattern string) []string {
	names, err := fs.Glob(os.DirFS(checkout(t)), pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return names
}

func readFile(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(checkout(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func checkout(t *testing.T) string {
	dir, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
