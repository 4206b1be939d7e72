// Package testtree builds folders for tests from short descriptions.
package testtree

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Make returns the real path of a new folder that holds the entries: "name/" is
// a folder, "name => target" a link, and "name = text" or just "name" a file.
func Make(t testing.TB, entries ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name, text, isFile := strings.Cut(entry, " = ")
		name, target, isLink := strings.Cut(name, " => ")
		path := filepath.Join(root, filepath.FromSlash(name))
		switch err = os.MkdirAll(filepath.Dir(path), 0o777); {
		case err != nil:
		case isLink:
			err = os.Symlink(filepath.FromSlash(target), path)
		case !isFile && strings.HasSuffix(name, "/"):
			err = os.MkdirAll(path, 0o777)
		default:
			err = os.WriteFile(path, []byte(text), 0o666)
		}
		if err != nil && isLink && runtime.GOOS == "windows" {
			t.Skipf("this user cannot make links: %v", err)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}
