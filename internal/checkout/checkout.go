// Package checkout derives from a module's source all that needs no solver: the
// IR of its harnesses and mutants, and its claims. A check and an audit share it.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/checkrelay/checkrelay/internal/bundle"
	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
	"github.com/checkrelay/checkrelay/internal/lower"
	"github.com/checkrelay/checkrelay/internal/mutant"
)

// A Checkout is some loaded packages of one module. It is safe for concurrent use.
type Checkout struct {
	Root      string
	Target    bundle.Target
	GoVersion string
	Packages  map[string]string // import paths, by folder
	Harnesses []Harness
	Warnings  []string

	workspace *load.Workspace
}

// A Harness is a harness of the loaded packages.
type Harness struct {
	bundle.HarnessID
	Folder string `json:"folder"`
	File   string `json:"file"` // from the module's root
	Line   int    `json:"line"`

	loaded load.Harness
}

// Open loads the packages that the patterns match.
func Open(ctx context.Context, config load.Config, patterns ...string) (*Checkout, error) {
	w, err := load.Load(ctx, config, patterns...)
	if err != nil {
		return nil, err
	}
	if len(w.Packages) == 0 {
		return nil, fmt.Errorf("no package matches %q", patterns)
	}
	module := w.Packages[0].Module
	c := &Checkout{
		Root:      module.Dir,
		Target:    bundle.Target{Module: module.Path, OS: w.GOOS, Arch: w.GOARCH, Tags: append([]string{}, w.Tags...)},
		GoVersion: w.GoVersion,
		Packages:  map[string]string{},
		workspace: w,
	}
	for _, p := range w.Packages {
		switch {
		case p.Module.Dir == "":
			return nil, fmt.Errorf("package %s is not part of a module", p.Path)
		case p.Module != module:
			return nil, fmt.Errorf("the packages belong to both %s and %s: check one module at a time", module.Path, p.Module.Path)
		}
		c.Packages[c.Relative(p.Dir)] = p.Path
	}
	for _, h := range w.Harnesses {
		id := bundle.HarnessID{Package: h.Package, Harness: h.Name}
		if _, ok := c.Harness(id); ok {
			return nil, fmt.Errorf("%s:%d: %s is declared both in the package and in its external tests", c.Relative(h.File), h.Line, h.Name)
		}
		c.Harnesses = append(c.Harnesses, Harness{id, c.Relative(h.Dir), c.Relative(h.File), h.Line, h})
	}
	for _, h := range w.NearMisses {
		c.Warnings = append(c.Warnings, fmt.Sprintf(
			"%s:%d: %s is not checked: a harness is func %[3]s(p *prove.P), with no other parameter and no result", c.Relative(h.File), h.Line, h.Name))
	}
	return c, nil
}

// Relative returns a path from the module's root, or "" for one outside the module.
func (c *Checkout) Relative(absolute string) string {
	rel, err := filepath.Rel(c.Root, absolute)
	if err != nil || !filepath.IsLocal(rel) {
		return ""
	}
	return filepath.ToSlash(rel)
}

// Absolute returns the place on disk of a path from the module's root.
func (c *Checkout) Absolute(slashed string) string {
	return filepath.Join(c.Root, filepath.FromSlash(slashed))
}

// Folders returns the folders of the loaded packages, in order.
func (c *Checkout) Folders() []string { return slices.Sorted(maps.Keys(c.Packages)) }

// Harness returns the named harness.
func (c *Checkout) Harness(id bundle.HarnessID) (Harness, bool) {
	i := slices.IndexFunc(c.Harnesses, func(h Harness) bool { return h.HarnessID == id })
	if i < 0 {
		return Harness{}, false
	}
	return c.Harnesses[i], true
}

// Lowered is a harness as IR.
type Lowered struct {
	IR    []byte
	Files []string // as [ir.Program.Files]
}

// Lower returns the IR of a harness.
func (c *Checkout) Lower(h Harness) (Lowered, error) {
	program, err := lower.Harness(c.workspace, h.loaded)
	if err != nil {
		return Lowered{}, err
	}
	return Lowered{ir.Encode(program), program.Files}, nil
}

// A Source is one file of Go source.
type Source struct {
	Name string // as the IR knows it
	Path string // from the module's root; empty outside the module
	Text []byte
}

// Source returns the file that the IR knows by this name.
func (c *Checkout) Source(name string) (Source, bool) {
	loaded, ok := c.workspace.Source(name)
	source := Source{Name: name, Text: loaded.Text}
	if ok && loaded.Module.Dir == c.Root {
		source.Path = c.Relative(loaded.Path)
	}
	return source, ok
}

// With returns the checkout as it would be if a file of the module held text.
// That it would not compile may show here or in Lower; see [DoesNotCompile].
func (c *Checkout) With(file Source, text []byte) (*Checkout, error) {
	changed := *c
	var err error
	changed.workspace, err = c.workspace.Replace(c.Absolute(file.Path), text)
	return &changed, err
}

// DoesNotCompile reports whether err is the complaint of Go's parser or type checker.
func DoesNotCompile(err error) bool {
	_, ok := errors.AsType[*load.CompileError](err)
	return ok
}

// Mutants returns all the module's mutants, whichever packages they aim at.
func (c *Checkout) Mutants() ([]mutant.Mutant, error) { return mutant.ReadAll(os.DirFS(c.Root)) }

// Aim returns the harness that a mutant names, which need not exist.
func (c *Checkout) Aim(m mutant.Mutant) bundle.HarnessID {
	return bundle.HarnessID{Package: path.Join(c.Target.Module, m.Package), Harness: m.Harness}
}

// Apply returns the file that a mutant changes, and what it changes it to.
func (c *Checkout) Apply(m mutant.Mutant) (Source, []byte, error) {
	file, ok := c.Source(path.Join(c.Target.Module, m.File))
	if !ok || file.Path != m.File {
		if _, err := os.Stat(c.Absolute(m.File)); err != nil {
			return Source{}, nil, fmt.Errorf("there is no file %s", m.File)
		}
		return Source{}, nil, fmt.Errorf("%s is not among the Go files that %s is built from", m.File, m.Harness)
	}
	mutated, err := m.Apply(file.Text)
	return file, mutated, err
}
