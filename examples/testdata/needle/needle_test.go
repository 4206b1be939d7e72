package needle

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

// This test fails until the bug is fixed.
func TestSlot(t *testing.T) { prove.Check(t, ProveSlot) }
