package pipeline

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestPermit(t *testing.T)       { prove.Check(t, ProvePermit) }
func TestHandle(t *testing.T)       { prove.Check(t, ProveHandle) }
func TestCut(t *testing.T)          { prove.Check(t, ProveCut) }
func TestCutIsLongest(t *testing.T) { prove.Check(t, ProveCutIsLongest) }
