package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// sumLine is a line as sha256sum writes it, in text or binary mode.
var sumLine = regexp.MustCompile(`^([0-9a-f]{64}) [ *](?:\./)?(.+?)\r?\n?$`)

// CheckFiles checks that the folder holds just the files that the report names, each
// with the hash that is listed for it. It returns their number and every problem.
func (f *Folder) CheckFiles() (int, []error) {
	listed, err := f.readSums()
	if err != nil {
		return 0, []error{err}
	}
	var problems []error
	wanted := map[string]bool{SumsFile: true}
	names := append(f.Report.Files(), ReportFile, IndexFile)
	for _, name := range names {
		wanted[name] = true
		data, err := f.ReadFile(name)
		sum := sha256.Sum256(data)
		switch {
		case err != nil:
			problems = append(problems, err)
		case listed[name] == "":
			problems = append(problems, fmt.Errorf("%s is not listed in %s", name, SumsFile))
		case listed[name] != hex.EncodeToString(sum[:]):
			problems = append(problems, fmt.Errorf("%s has changed: its hash is not the one in %s", name, SumsFile))
		}
		delete(listed, name)
	}

	present, err := f.list()
	if err != nil {
		problems = append(problems, err)
	}
	for name := range listed {
		present = append(present, name)
	}
	slices.Sort(present)
	for _, name := range slices.Compact(present) {
		if !wanted[name] {
			problems = append(problems, fmt.Errorf("%s is extra: the report does not name it", name))
		}
	}
	return len(names), problems
}

func (f *Folder) readSums() (map[string]string, error) {
	data, err := f.ReadFile(SumsFile)
	if err != nil {
		return nil, err
	}
	sums := map[string]string{}
	for line := range strings.Lines(string(data)) {
		match := sumLine.FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("%s:%d: want a SHA-256 hash, two spaces and a path", SumsFile, len(sums)+1)
		}
		if sums[match[2]] != "" {
			return nil, fmt.Errorf("%s lists %s twice", SumsFile, match[2])
		}
		sums[match[2]] = match[1]
	}
	return sums, nil
}

func (f *Folder) list() ([]string, error) {
	var names []string
	entries := 0
	err := fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entries++; entries > MaxFiles {
			return fmt.Errorf("the bundle is over the limit of %d files", MaxFiles)
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
