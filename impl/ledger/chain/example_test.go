package chain_test

import (
	"fmt"

	"github.com/checkrelay/checkrelay/impl/ledger/chain"
)

func ExampleCalls() {
	var calls chain.Calls
	run := chain.RunID{1}
	calls.Called(chain.Call{Seq: 0, Run: run, ID: `"a"`, Name: `"read"`})
	calls.Called(chain.Call{Seq: 1, Run: run, ID: `"b"`, Name: `"edit"`})
	calls.Answered(2, run, `"a"`)
	for _, call := range calls.Dangling() {
		fmt.Println(call.Seq, call.Name)
	}
	// Output: 1 "edit"
}
