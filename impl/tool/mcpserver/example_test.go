package mcpserver_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/checkrelay/checkrelay/impl/tool/mcpserver"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A real server takes os.Stdin and os.Stdout. Here a client is joined to it by pipes.
func ExampleServe() {
	ctx, root := context.Background(), must(os.MkdirTemp("", "workspace"))
	defer os.RemoveAll(root)
	box := must(toolbox.Open(root, toolbox.Options{}))
	defer box.Close()
	pipeline := must(box.Start())

	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	served := make(chan error)
	go func() { served <- mcpserver.Serve(ctx, pipeline, in, out, mcpserver.Options{Name: "example"}) }()

	client := mcp.NewClient(&mcp.Implementation{Name: "host"}, nil)
	session := must(client.Connect(ctx, &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil))
	for _, each := range must(session.ListTools(ctx, nil)).Tools {
		fmt.Println(each.Name)
	}
	session.Close()
	if err := <-served; err != nil {
		log.Fatal(err)
	}
	// Output:
	// edit
	// exec
	// proposal
	// read
	// search
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
