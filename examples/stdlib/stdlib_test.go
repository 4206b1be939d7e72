package stdlib

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestVarint(t *testing.T)    { prove.Check(t, ProveVarint) }
func TestUTF8(t *testing.T)      { prove.Check(t, ProveUTF8) }
func TestHex(t *testing.T)       { prove.Check(t, ProveHex) }
func TestSearch(t *testing.T)    { prove.Check(t, ProveSearch) }
func TestOnesCount(t *testing.T) { prove.Check(t, ProveOnesCount) }
