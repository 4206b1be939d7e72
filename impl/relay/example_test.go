//go:build unix

package relay_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"time"

	"github.com/checkrelay/checkrelay/impl/relay"
)

// A client talks through the relay to an upstream that echoes.
func Example() {
	upstream := must(net.Listen("tcp", "127.0.0.1:0"))
	defer upstream.Close()
	go func() {
		conn := must(upstream.Accept())
		defer conn.Close()
		must(io.Copy(conn, conn))
	}()

	config := relay.DefaultConfig()
	config.Listen, config.To, config.Slots = "127.0.0.1:0", upstream.Addr().String(), 16
	server := must(relay.Listen(context.Background(), config))
	served := make(chan error)
	go func() { served <- server.Serve() }()

	client := must(net.Dial("tcp", server.Addr().String())).(*net.TCPConn)
	defer client.Close()
	must(io.WriteString(client, "hello"))
	if err := client.CloseWrite(); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", must(io.ReadAll(client)))

	server.Drain(time.Minute)
	fmt.Println(<-served, server.Stats().Completed)
	// Output:
	// hello
	// <nil> 1
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
