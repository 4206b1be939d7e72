// Owntool runs a tool of its own through the pipeline, in the current folder.
package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"

	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
)

type input struct {
	Path string `json:"path" jsonschema:"the file to count"`
}

func main() {
	box, err := toolbox.Open(".", toolbox.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer box.Close()
	words := tool.New(tool.Spec{Name: "words", Description: "Count a file's words.", Risk: tool.Read},
		func(_ context.Context, _ tool.Context, in input) (int, error) {
			at, err := box.Workspace.Locate(in.Path) // unlike an fs.FS, it takes ./a and absolute paths
			if err != nil {
				return 0, err
			}
			text, err := fs.ReadFile(box.Workspace.FS(), at.Address().String())
			return len(strings.Fields(string(text))), err
		})
	pipeline, err := box.Start(words)
	if err != nil {
		log.Fatal(err)
	}
	result, err := pipeline.Call(context.Background(), tool.Request{Tool: "words", Args: []byte(os.Args[1])})
	fmt.Println(string(result), err)
}
