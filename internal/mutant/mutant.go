// Package mutant reads the mutants that a module keeps under mutants/, and applies them to text.
package mutant

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/checkrelay/checkrelay/internal/tomlfile"
)

// Where a module keeps its mutants, and the files of each.
const (
	Folder         = "mutants"
	DefinitionFile = "mutant.toml"
	WitnessFile    = "witness.json"
)

// A Definition is the contents of a mutant.toml. Its paths start at the module's root.
type Definition struct {
	Mistake     string  `toml:"mistake"`
	File        string  `toml:"file"`
	Anchor      string  `toml:"anchor"`
	Replacement *string `toml:"replacement"` // may be empty, but not absent
	Package     string  `toml:"package"`
	Harness     string  `toml:"harness"`
	Obligation  string  `toml:"obligation"`
	Note        string  `toml:"note"`
}

// A Mutant is one folder under mutants/.
type Mutant struct {
	Name string
	Definition

	// Err says why the definition is unusable, in which case it may be partly filled in.
	Err error `json:"-"`
}

// WitnessPath returns the path of the named mutant's committed witness, from the module's root.
func WitnessPath(name string) string { return path.Join(Folder, name, WitnessFile) }

// ReadAll returns the mutants of a module, in order of name. A folder with
// neither a definition nor a witness is something else, and is passed over.
func ReadAll(module fs.FS) ([]Mutant, error) {
	if info, err := fs.Stat(module, Folder); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	entries, err := fs.ReadDir(module, Folder)
	if err != nil {
		return nil, err
	}
	var mutants []Mutant
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		m := Mutant{Name: entry.Name()}
		name := path.Join(Folder, m.Name, DefinitionFile)
		m.Err = tomlfile.Read(module, name, &m.Definition)
		if errors.Is(m.Err, fs.ErrNotExist) {
			if _, err := fs.Stat(module, WitnessPath(m.Name)); err != nil {
				continue
			}
		}
		if err := m.normalise(); m.Err == nil && err != nil {
			m.Err = fmt.Errorf("%s: %w", name, err)
		}
		mutants = append(mutants, m)
	}
	return mutants, nil
}

func (d *Definition) normalise() error {
	var missing []string
	for _, key := range []struct {
		name string
		set  bool
	}{
		{"mistake", d.Mistake != ""}, {"file", d.File != ""}, {"anchor", d.Anchor != ""},
		{"replacement", d.Replacement != nil}, {"package", d.Package != ""},
		{"harness", d.Harness != ""}, {"obligation", d.Obligation != ""},
	} {
		if !key.set {
			missing = append(missing, key.name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("no value for %s", strings.Join(missing, ", "))
	}
	for _, p := range []*string{&d.File, &d.Package} {
		*p = path.Clean(*p)
		if !fs.ValidPath(*p) || strings.Contains(*p, `\`) {
			return fmt.Errorf("%q is not a path from the module's root, with forward slashes", *p)
		}
	}
	if d.Anchor == *d.Replacement {
		return errors.New("the replacement is the same as the anchor")
	}
	return nil
}

// Apply returns source with the anchor replaced. A line break in the anchor
// matches either kind, and the rest of the source is kept byte for byte.
func (d *Definition) Apply(source []byte) ([]byte, error) {
	text := string(source)
	plain := strings.ReplaceAll(text, "\r\n", "\n")
	start := strings.Index(plain, d.Anchor)
	if start < 0 {
		return nil, fmt.Errorf("stale anchor: it does not occur in %s", d.File)
	}
	if last := strings.LastIndex(plain, d.Anchor); last != start {
		return nil, fmt.Errorf("ambiguous anchor: it occurs in %s at line %d and again at line %d",
			d.File, 1+strings.Count(plain[:start], "\n"), 1+strings.Count(plain[:last], "\n"))
	}
	replacement := *d.Replacement
	if len(plain) < len(text) {
		replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	return []byte(text[:rawOffset(text, start)] + replacement + text[rawOffset(text, start+len(d.Anchor)):]), nil
}

// rawOffset turns an offset that counts each CRLF as one byte into an offset in text.
func rawOffset(text string, plain int) int {
	raw := 0
	for range plain {
		if strings.HasPrefix(text[raw:], "\r\n") {
			raw++
		}
		raw++
	}
	return raw
}

// Diff returns a change to the named file as a unified diff.
func Diff(name string, original, mutated []byte) []byte {
	return []byte(udiff.Unified("a/"+name, "b/"+name, string(original), string(mutated)))
}
