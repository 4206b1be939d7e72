package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Limits on a bundle that is read.
const (
	MaxFileSize = 256 << 20
	MaxFiles    = 1 << 18
)

// A Folder is a bundle on disk. Nothing in it is trusted, and no name leads out of it.
type Folder struct {
	Report *Report
	root   *os.Root
}

// Open reads the report of the bundle in dir.
func Open(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{root: root}
	if f.Report, err = f.readReport(); err != nil {
		root.Close()
		return nil, fmt.Errorf("cannot read the bundle %s: %w", dir, err)
	}
	return f, nil
}

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }

func (f *Folder) readReport() (*Report, error) {
	data, err := f.ReadFile(ReportFile)
	if err != nil {
		return nil, err
	}
	r := new(Report)
	err = json.Unmarshal(data, r)
	if r.Format > Format {
		return nil, fmt.Errorf("it has format %d, and this checkrelay reads format %d: use a newer one", r.Format, Format)
	}
	if err == nil {
		err = errors.Join(r.validate(), checkUnambiguous(data, r))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ReportFile, err)
	}
	return r, nil
}

// ReadFile returns a file of the bundle. It refuses links, pipes and devices.
func (f *Folder) ReadFile(name string) ([]byte, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	info, err := f.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing", name)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, MaxFileSize>>20)
	}
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// ReadJSON decodes one file of a bundle.
func ReadJSON[T any](files Reader, name string) (T, error) {
	var v T
	data, err := files.ReadFile(name)
	if err != nil {
		return v, err
	}
	if err := json.Unmarshal(data, &v); err != nil {
		return v, fmt.Errorf("%s: %w", name, err)
	}
	return v, nil
}

func checkName(name string) error {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\\:\x00\r\n") {
		return fmt.Errorf("%q is not a path inside the bundle", name)
	}
	return nil
}

// Files returns the names of the files that r refers to, in order.
func (r *Report) Files() []string {
	var names []string
	addEvidence := func(e Evidence) {
		names = append(names, e.Witness, e.Trace)
		for _, q := range e.Queries {
			names = append(names, q.File)
		}
	}
	for _, h := range r.Harnesses {
		names = append(names, h.IR, h.Lines)
	}
	for _, o := range r.Obligations {
		addEvidence(o.Evidence)
	}
	for _, m := range r.Mutants {
		names = append(names, m.Source, m.Diff, m.IR, m.Control)
		addEvidence(m.Evidence)
	}
	for _, c := range r.ClaimDetails {
		for _, name := range c.CutFiles {
			names = append(names, name)
		}
	}
	for _, s := range r.Sources {
		names = append(names, s.File)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
