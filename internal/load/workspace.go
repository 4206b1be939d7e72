// Package load finds the harnesses of a module and builds go/ssa for the code that
// they can reach.
//
// The go command lists the packages and compiles them, so it alone decides what is
// valid Go. From there on the work is done by declaration, not by package: names are
// followed from the harnesses, a package is parsed when a name first leads into it,
// and only the declarations that were met are type-checked and built. Following
// names keeps too much, never too little; a function that was left out all the same
// is reported by [Image.Missing].
package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
)

// Config says where and how to run the go command.
type Config struct {
	Dir  string
	Tags []string
	Env  []string // nil means this process's environment
}

// A Module is a Go module and the folder that holds it.
type Module struct{ Path, Dir string }

// A Package is a folder of Go files.
type Package struct {
	Path, Dir string
	Module    Module
}

// A Workspace is a set of packages with all that they import. It is safe for concurrent use.
type Workspace struct {
	Harnesses               []Harness // sorted by package and name
	NearMisses              []Harness // named like one in a file that imports prove, but with another signature
	Packages                []Package // all that the patterns matched, sorted
	GOOS, GOARCH, GoVersion string
	Tags                    []string

	*graph
	replaced map[string]*file // by name; what a mutant changed
	indexes  *sync.Map        // by *unit, for the packages that have a replaced file
	images   *sync.Map        // by the *unit that holds the harnesses
}

// A graph is what a workspace shares with its mutants.
type graph struct {
	fset        *token.FileSet
	sizes       types.Sizes
	fusesFloats bool
	units       []*unit
	byPath      map[string]*unit // without the variants that are compiled for tests
	files       map[string]*file // by name
	roots       map[Harness]*unit
}

// A CompileError says that the code is not valid Go.
type CompileError struct{ Messages []string }

func (e *CompileError) Error() string {
	return "the code does not compile:\n" + strings.Join(e.Messages, "\n")
}

// Load lists the packages that the patterns match and finds their harnesses.
func Load(ctx context.Context, cfg Config, patterns ...string) (*Workspace, error) {
	var env environment
	var group errgroup.Group
	group.Go(func() (err error) { env, err = askEnvironment(ctx, cfg); return err })
	listed, listErr := list(ctx, cfg, patterns)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if listErr != nil {
		return nil, listErr
	}
	w, err := newWorkspace(env)
	if err != nil {
		return nil, err
	}
	w.Tags, w.Packages = env.tags(cfg), folders(listed)
	if err := w.findHarnesses(w.addListed(listed)); err != nil {
		return nil, err
	}
	return w, nil
}

func newWorkspace(env environment) (*Workspace, error) {
	g := &graph{
		fset:        token.NewFileSet(),
		sizes:       types.SizesFor("gc", env.GOARCH),
		fusesFloats: env.fusesFloats(),
		byPath:      map[string]*unit{},
		files:       map[string]*file{},
		roots:       map[Harness]*unit{},
	}
	if g.sizes == nil {
		return nil, fmt.Errorf("the architecture %q is not known to this build of the checker", env.GOARCH)
	}
	g.addSupport()
	return &Workspace{
		GOOS: env.GOOS, GOARCH: env.GOARCH, GoVersion: env.GOVERSION,
		graph: g, indexes: new(sync.Map), images: new(sync.Map),
	}, nil
}

func list(ctx context.Context, cfg Config, patterns []string) ([]*packages.Package, error) {
	listing := &packages.Config{
		Context: ctx, Dir: cfg.Dir, Env: cfg.Env, Tests: true,
		// The export files are never read: asking for them makes the compiler judge the code.
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
			packages.NeedModule | packages.NeedForTest | packages.NeedExportFile,
	}
	if len(cfg.Tags) > 0 {
		listing.BuildFlags = []string{"-tags=" + strings.Join(cfg.Tags, ",")}
	}
	listed, err := packages.Load(listing, patterns...)
	if err != nil {
		return nil, fmt.Errorf("listing packages: %w", err)
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("no Go package matches %s", strings.Join(patterns, " "))
	}
	// A pattern that leads nowhere comes back as a package with an error and no folder.
	for _, pkg := range listed {
		if pkg.Dir == "" && len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("no Go package matches %s: %s", pkg.ID, pkg.Errors[0].Msg)
		}
	}
	var messages []string
	for pkg := range packages.Postorder(listed) {
		for _, failure := range pkg.Errors {
			if failure.Pos != "" && failure.Pos != "-" {
				failure.Msg = failure.Pos + ": " + failure.Msg
			}
			for line := range strings.SplitSeq(strings.TrimSpace(failure.Msg), "\n") {
				if !strings.HasPrefix(line, "# ") && !slices.Contains(messages, line) {
					messages = append(messages, line)
				}
			}
		}
	}
	if len(messages) > 0 {
		return nil, &CompileError{messages}
	}
	return listed, nil
}

func folders(listed []*packages.Package) []Package {
	var found []Package
	for _, pkg := range listed {
		if pkg.ForTest != "" || pkg.Name == "main" && strings.HasSuffix(pkg.ID, ".test") {
			continue
		}
		folder := Package{Path: pkg.PkgPath, Dir: pkg.Dir}
		if pkg.Module != nil {
			folder.Module = Module{pkg.Module.Path, pkg.Module.Dir}
		}
		found = append(found, folder)
	}
	slices.SortFunc(found, func(a, b Package) int { return strings.Compare(a.Path, b.Path) })
	return found
}

type environment struct{ GOOS, GOARCH, GOAMD64, GOVERSION, GOFLAGS string }

func askEnvironment(ctx context.Context, cfg Config) (env environment, err error) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOOS", "GOARCH", "GOAMD64", "GOVERSION", "GOFLAGS")
	cmd.Dir, cmd.Env = cfg.Dir, cfg.Env
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return env, fmt.Errorf("go env: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return env, fmt.Errorf("reading source needs the go command: %w", err)
	}
	return env, json.Unmarshal(out, &env)
}

// fusesFloats reports whether the compiler may compute x*y + z with one rounding.
func (env environment) fusesFloats() bool {
	return env.GOARCH != "386" && (env.GOARCH != "amd64" || env.GOAMD64 >= "v3")
}

// tags returns the build tags in force: those of cfg take the place of those in GOFLAGS.
func (env environment) tags(cfg Config) []string {
	if len(cfg.Tags) > 0 {
		return cfg.Tags
	}
	var tags []string
	for flag := range strings.FieldsSeq(env.GOFLAGS) {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
		}
	}
	return tags
}

// A Source is a file as the checker read it.
type Source struct {
	Path     string // absolute; "" for a model that is built into the checker
	Text     []byte
	Module   Module
	Main     bool // it belongs to a main module
	Standard bool // it belongs to the standard library, or is a model
}

// Source returns the file that the IR calls name.
func (w *Workspace) Source(name string) (Source, bool) {
	f := w.file(name)
	if f == nil {
		return Source{}, false
	}
	text, err := f.text()
	return Source{f.path, text, f.module, f.main, f.standard}, err == nil
}

func (w *Workspace) file(name string) *file {
	if f := w.replaced[name]; f != nil {
		return f
	}
	return w.files[name]
}

func (w *Workspace) fileAt(path string) (*file, error) {
	for name, f := range w.files {
		if f.path == path && path != "" {
			return w.file(name), nil
		}
	}
	return nil, fmt.Errorf("%s is not in any package that was loaded", path)
}

// Replace returns a workspace in which the file at path holds text. An error of
// syntax is reported here, and an error of types by [Workspace.Image].
func (w *Workspace) Replace(path string, text []byte) (*Workspace, error) {
	original, err := w.fileAt(path)
	if err != nil {
		return nil, err
	}
	return w.with(w.newFile(original.origin, func() ([]byte, error) { return text, nil }))
}

func (w *Workspace) with(f *file) (*Workspace, error) {
	if _, err := f.parsed(); err != nil {
		return nil, &CompileError{[]string{err.Error()}}
	}
	changed := *w
	changed.replaced = map[string]*file{}
	maps.Copy(changed.replaced, w.replaced)
	changed.replaced[f.name] = f
	changed.indexes, changed.images = new(sync.Map), new(sync.Map)
	return &changed, nil
}

// once returns the result of compute, which runs one time for each key of cache.
func once[K comparable, V any](cache *sync.Map, key K, compute func() (V, error)) (V, error) {
	result, _ := cache.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (V, error))()
}
