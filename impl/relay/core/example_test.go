package core_test

import (
	"fmt"

	"github.com/checkrelay/checkrelay/impl/relay/core"
)

// A direction passes the end of its stream on only after its last byte.
func ExampleDirection() {
	const capacity = 8
	var d core.Direction
	d.Fill(5, capacity)
	d.Fill(0, capacity) // the source has ended
	d.Consume(3, capacity)
	fmt.Println(d.Finish(capacity))
	d.Consume(2, capacity)
	fmt.Println(d.Finish(capacity))
	// Output:
	// false
	// true
}
