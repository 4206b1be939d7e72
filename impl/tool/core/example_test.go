package core_test

import (
	"fmt"

	"github.com/checkrelay/checkrelay/impl/tool/core"
)

func ExamplePermit() {
	fmt.Println(core.Permit(core.Facts{Risk: core.Write}) == core.Ask)
	fmt.Println(core.Permit(core.Facts{Risk: core.Write, Trusted: true}).Allows())
	fmt.Println(core.Permit(core.Facts{Risk: core.Write, Trusted: true, Denied: true}).Allows())
	// Output:
	// true
	// true
	// false
}
