package sharedappend

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

// This test fails until the bug is fixed.
func TestTerminated(t *testing.T) { prove.Check(t, ProveTerminated) }
