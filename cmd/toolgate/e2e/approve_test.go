package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Each step is a process of its own, so all that they share is on disk.
func TestApprovalOnTheCommandLine(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "a.txt")
	edit := func(code, content string) (approval string) {
		t.Helper()
		out, _ := exec.Command(toolgate(t), "call", "--root", root, "edit", `{"path":"a.txt","old":"one","new":"two"}`).Output()
		var answer struct {
			Error struct{ Code, Approval string }
		}
		check(t, json.Unmarshal(out, &answer))
		if text, _ := os.ReadFile(file); answer.Error.Code != code || string(text) != content {
			t.Fatalf("%s; the file holds %q", out, text)
		}
		return answer.Error.Approval
	}
	decide := func(verb, id string) {
		t.Helper()
		check(t, exec.Command(toolgate(t), "approvals", "--root", root, verb, id).Run())
	}
	const pending = "E_APPROVAL_PENDING"
	check(t, os.WriteFile(file, []byte("one"), 0o666))
	decide("deny", edit(pending, "one"))
	edit("E_APPROVAL_DENIED", "one")

	decide("allow", edit(pending, "one"))
	check(t, os.WriteFile(file, []byte("one, changed"), 0o666))
	decide("allow", edit(pending, "one, changed"))
	edit("", "two, changed")

	check(t, os.WriteFile(file, []byte("one, changed"), 0o666))
	edit(pending, "one, changed")
}
