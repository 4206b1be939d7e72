//go:build unix

package nofollow

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"syscall"
	"testing"

	"github.com/checkrelay/checkrelay/impl/internal/testtree"
)

// The stepwise way is the only one on most systems, so it is tested on all.
func TestBothWaysAgree(t *testing.T) {
	root := testtree.Make(t, "d/f = text", "d/link => f", "folder => d", "gone => nowhere")
	t.Chdir(root) // a socket's path must be short
	socket, err := net.Listen("unix", "socket")
	if err := errors.Join(err, syscall.Mkfifo("pipe", 0o666)); err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	tree, err := OpenTree(root)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	if _, err := OpenTree("pipe"); !errors.Is(err, syscall.ENOTDIR) {
		t.Errorf("a pipe as the tree: %v", err)
	}
	for way, open := range map[string]func(string) (*os.File, fs.FileInfo, error){"best": tree.Open, "stepwise": tree.openStepwise} {
		for name, want := range map[string]string{
			"d/f": "text", "d": "", ".": "", "d/link": ErrLink.Error(), "folder/f": ErrLink.Error(), "gone": ErrLink.Error(),
			"d/none": syscall.ENOENT.Error(), "d/f/x": syscall.ENOTDIR.Error(), "pipe/x": syscall.ENOTDIR.Error(),
			"pipe": "it is a special file (a named pipe)", "socket": "it is a special file (a socket)",
		} {
			var got []byte
			if file, _, err := open(name); err != nil {
				got = []byte(Reason(err))
			} else {
				got, _ = io.ReadAll(file)
				file.Close()
			}
			if string(got) != want {
				t.Errorf("%s, %s: got %q, want %q", way, name, got, want)
			}
		}
	}
	info, _ := os.Stat("d/f")
	for name, want := range map[string]bool{"/d/f": true, "/d/link": false, "/folder/f": false, "/d": false, "/none": false} {
		if IsAt(root+name, info) != want || isAtStepwise(root+name, info) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
