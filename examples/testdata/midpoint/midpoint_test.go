package midpoint

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

// This test fails until the bug is fixed.
func TestMidpoint(t *testing.T) { prove.Check(t, ProveMidpoint) }
