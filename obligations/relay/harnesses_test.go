package relay

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestForwardRead(t *testing.T)  { prove.Check(t, ProveForwardRead) }
func TestForwardWrite(t *testing.T) { prove.Check(t, ProveForwardWrite) }
func TestForwardFin(t *testing.T)   { prove.Check(t, ProveForwardFin) }
func TestReverseRead(t *testing.T)  { prove.Check(t, ProveReverseRead) }
func TestReverseWrite(t *testing.T) { prove.Check(t, ProveReverseWrite) }
func TestReverseFin(t *testing.T)   { prove.Check(t, ProveReverseFin) }
func TestLayout(t *testing.T)       { prove.Check(t, ProveLayout) }
