package gate

import (
	"io"
	"io/fs"
	"os"
	"path"
)

// FS returns the workspace as a file system that shows only what the gate lets
// through. A link to a file appears as that file. A link to a folder can be
// opened but is not listed, so that a walk ends. A refusal matches
// [fs.ErrPermission], and wraps the gate's own error.
func (w *Workspace) FS() fs.FS { return gatedFS{w} }

type gatedFS struct{ workspace *Workspace }

func (g gatedFS) Open(name string) (fs.File, error) {
	file, err := g.open(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

func (g gatedFS) open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	at, err := g.workspace.Locate(name)
	if err != nil {
		return nil, err
	}
	file, info, err := g.workspace.open(at)
	if err != nil {
		return nil, err
	}
	info = namedInfo{info, path.Base(name)}
	if !info.IsDir() {
		return gatedFile{file, info}, nil
	}
	file.Close()
	return &gatedFolder{workspace: g.workspace, at: at, info: info}, nil
}

// namedInfo gives a file the name that it was asked for by.
type namedInfo struct {
	fs.FileInfo
	name string
}

func (n namedInfo) Name() string { return n.name }

// gatedFile keeps the rest of *os.File, such as Chmod, out of reach.
type gatedFile struct {
	reader
	info fs.FileInfo
}

type reader interface {
	io.ReadSeekCloser
	io.ReaderAt
}

func (f gatedFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type gatedFolder struct {
	workspace *Workspace
	at        Landing
	info      fs.FileInfo
	listed    bool
	rest      []fs.DirEntry
}

func (f *gatedFolder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *gatedFolder) Close() error               { return nil }

func (f *gatedFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.info.Name(), Err: ErrFolder}
}

func (f *gatedFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if !f.listed {
		if err := f.list(); err != nil {
			return nil, &fs.PathError{Op: "readdir", Path: f.info.Name(), Err: err}
		}
	}
	if n > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	batch := f.rest[:n:n]
	f.rest = f.rest[n:]
	return batch, nil
}

func (f *gatedFolder) list() error {
	entries, err := f.workspace.List(f.at)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Kind == Passed {
			continue
		}
		info, err := os.Lstat(f.workspace.Path(entry.Landing.address))
		if err == nil && f.workspace.StillJudged(entry.Landing, info) == nil {
			f.rest = append(f.rest, fs.FileInfoToDirEntry(namedInfo{info, entry.Name}))
		}
	}
	f.listed = true
	return nil
}
