package fault_test

import (
	"errors"
	"fmt"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
)

func Example() {
	_, err := gate.Parse("../secrets")
	fmt.Println(errors.Is(err, fault.InvalidArgs), errors.Is(err, fault.GateDenied))
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		fmt.Println(failure.Code, failure.Action)
	}
	// Output:
	// true false
	// E_INVALID_ARGS check path
}
