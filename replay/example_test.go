package replay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/checkrelay/checkrelay/replay"
)

func ExampleBundle() {
	bundle, err := replay.OpenBundle("../cmd/checkrelay/testdata/format1/bundle")
	if err != nil {
		log.Fatal(err)
	}
	defer bundle.Close()
	for _, recording := range bundle.Recordings() {
		outcome, err := bundle.Replay(context.Background(), recording)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(recording.Harness, recording.Obligation, "violated:", outcome.Violates(recording.Obligation))
	}
	// Output:
	// ProveFlush short violated: false
	// ProveShared apart violated: true
	// ProveFlush conserved violated: true
}
