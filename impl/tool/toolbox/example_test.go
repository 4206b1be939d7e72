package toolbox_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

// An agent that is trusted to write makes a file, and is kept from a secret.
func Example() {
	ctx, root := context.Background(), must(os.MkdirTemp("", "workspace"))
	defer os.RemoveAll(root)
	box := must(toolbox.Open(root, toolbox.Options{Trust: []tool.Risk{tool.Write}}))
	defer box.Close()
	pipeline := must(box.Start())

	must(pipeline.Call(ctx, tool.Request{Tool: "edit", Args: []byte(`{"path": "notes.md", "old": "", "new": "Hello."}`)}))
	fmt.Printf("%s\n", must(os.ReadFile(filepath.Join(root, "notes.md"))))

	_, err := pipeline.Call(ctx, tool.Request{Tool: "read", Args: []byte(`{"path": ".env"}`)})
	fmt.Println(errors.Is(err, fault.GateDenied))
	// Output:
	// Hello.
	// true
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
