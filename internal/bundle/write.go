package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Reader gives the files of a bundle, on disk or in the making.
type Reader interface {
	ReadFile(name string) ([]byte, error)
}

// A Draft is the files of a bundle that is not yet written. The zero Draft is
// empty, and it is safe for concurrent use.
type Draft struct {
	mu    sync.Mutex
	files map[string][]byte
}

// Add puts a file in the bundle and returns its name.
func (d *Draft) Add(name string, data []byte) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.files == nil {
		d.files = map[string][]byte{}
	}
	d.files[name] = data
	return name
}

// ReadFile returns a file that was added.
func (d *Draft) ReadFile(name string) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	data, ok := d.files[name]
	if !ok {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	return data, nil
}

// CheckEmpty returns an error unless dir is an empty folder or does not exist.
func CheckEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty: a bundle needs a new or empty folder", dir)
	}
	return nil
}

// Write writes to dir, which must be new or empty, the report, its index and the
// files that it names. The hashes go last, so a bundle that was cut short has none.
func Write(dir string, r *Report, index []byte, files Reader) error {
	if err := CheckEmpty(dir); err != nil {
		return err
	}
	contents := map[string][]byte{ReportFile: JSON(r), IndexFile: index}
	for _, name := range r.Files() {
		data, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		contents[name] = data
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		if err := create(dir, name, contents[name]); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(contents[name]), name)
	}
	return create(dir, SumsFile, sums)
}

func create(dir, name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	target := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	// Exclusive, lest two names that differ in case become one file.
	f, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

var (
	unportable = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
	reserved   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^\.|\.$|^$`)
)

// Segment returns a file name for any text, that every system accepts. It is
// the text itself if it can be, and ends in a hash of the text otherwise.
func Segment(text string) string {
	const longest = 80
	if len(text) <= longest && !unportable.MatchString(text) && !reserved.MatchString(text) {
		return text
	}
	return hashed(text)
}

// FoldedSegment is like Segment, but also keeps apart texts that differ only in case.
func FoldedSegment(text string) string {
	if text != strings.ToLower(text) {
		return hashed(text)
	}
	return Segment(text)
}

func hashed(text string) string {
	stem := strings.ReplaceAll(unportable.ReplaceAllString(text, "_"), ".", "_")
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%.40s-%x", stem, sum[:6])
}

// Path applies Segment to each element of a slash-separated path.
func Path(slashed string) string {
	var segments []string
	for element := range strings.SplitSeq(slashed, "/") {
		segments = append(segments, Segment(element))
	}
	return path.Join(segments...)
}
