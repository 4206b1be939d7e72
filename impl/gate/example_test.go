package gate_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"testing/fstest"

	"github.com/checkrelay/checkrelay/impl/gate"
)

func Example() {
	dir, err := os.MkdirTemp("", "workspace")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, fstest.MapFS{
		"docs/notes.md":           {Data: []byte("hello")},
		"hr/pay.csv":              {Data: []byte("secret")},
		"hr/.toolgate/rules.toml": {Data: []byte("confidential = true")},
	}); err != nil {
		log.Fatal(err)
	}

	workspace, err := gate.OpenWorkspace(dir, gate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer workspace.Close()
	for _, name := range []string{"docs/notes.md", "hr/pay.csv", ".git/config"} {
		content, err := fs.ReadFile(workspace.FS(), name)
		if refusal, refused := errors.AsType[gate.Refusal](err); refused {
			fmt.Println(name, "is", refusal.Rule)
		} else {
			fmt.Println(name, "holds", string(content))
		}
	}
	// Output:
	// docs/notes.md holds hello
	// hr/pay.csv is confidential
	// .git/config is reserved
}
