package gate

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestGrammar(t *testing.T)      { prove.Check(t, ProveGrammar) }
func TestReserved(t *testing.T)     { prove.Check(t, ProveReserved) }
func TestJudge(t *testing.T)        { prove.Check(t, ProveJudge) }
func TestAdmit(t *testing.T)        { prove.Check(t, ProveAdmit) }
func TestLand(t *testing.T)         { prove.Check(t, ProveLand) }
func TestLandPresent(t *testing.T)  { prove.Check(t, ProveLandPresent) }
func TestWalked(t *testing.T)       { prove.Check(t, ProveWalked) }
func TestRealLocation(t *testing.T) { prove.Check(t, ProveRealLocation) }
func TestWithin(t *testing.T)       { prove.Check(t, ProveWithin) }
