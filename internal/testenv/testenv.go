// Package testenv finds what some tests need from outside the module.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Tool returns the path of the named program. Without it the test is skipped,
// or fails if the comma-separated list in CHECKRELAY_REQUIRE names the program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if slices.Contains(strings.Split(os.Getenv("CHECKRELAY_REQUIRE"), ","), name) {
		t.Fatalf("CHECKRELAY_REQUIRE names %s: %v", name, err)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Data returns the path of a file or folder of outside test data, which lives
// under CHECKRELAY_TESTDATA. The test is skipped if that is unset, and fails if
// it is set and the data is missing.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("CHECKRELAY_TESTDATA")
	if root == "" {
		t.Skipf("set CHECKRELAY_TESTDATA to the folder that holds %s", name)
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("CHECKRELAY_TESTDATA is set: %v", err)
	}
	return path
}
