package ledger_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/checkrelay/checkrelay/impl/ledger"
)

// A run records a call and dies. Recovery closes the call, and runs nothing again.
func Example() {
	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	l, err := ledger.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer l.Close()

	_, err = l.Append(ledger.Entry{Run: ledger.NewRunID(), Who: "agent", Kind: "tool_called",
		Data: map[string]any{"id": "1", "name": "exec", "args": ledger.JSON([]byte(`{"timeout": 1.5}`))}})
	if err != nil {
		log.Fatal(err)
	}
	closed, err := l.Recover()
	if err != nil {
		log.Fatal(err)
	}
	verified, err := ledger.Verify(dir)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", verified.Records[0].Data)
	fmt.Println(len(closed), "closed,", verified.Lines, "lines,", len(verified.Dangling), "dangling")
	// Output:
	// {"args":{"timeout":{"$number":"1.5"}},"id":"1","name":"exec"}
	// 1 closed, 2 lines, 0 dangling
}

// A view and a conditional append let only one claimant win, across processes.
func ExampleFollow() {
	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	l, err := ledger.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer l.Close()

	owner := ledger.Follow(l, "owner-v1", func(owner *string, record ledger.Record) {
		if record.Kind == "roadmap_claimed" {
			*owner = record.Who
		}
	})
	for _, who := range []string{"first", "second"} {
		_, err := l.Update(func() ([]ledger.Entry, error) {
			var current string
			if err := owner.Read(func(owner *string) { current = *owner }); err != nil {
				return nil, err
			}
			if current != "" {
				return nil, errors.New("taken by " + current)
			}
			return []ledger.Entry{{Who: who, Kind: "roadmap_claimed"}}, nil
		})
		fmt.Println(who, err)
	}
	// Output:
	// first <nil>
	// second taken by first
}
