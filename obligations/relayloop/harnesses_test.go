package relayloop

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestEveryLayout(t *testing.T)       { prove.Check(t, ProveEveryLayout) }
func TestEveryForwardRead(t *testing.T)  { prove.Check(t, ProveEveryForwardRead) }
func TestEveryForwardWrite(t *testing.T) { prove.Check(t, ProveEveryForwardWrite) }
func TestEveryForwardFin(t *testing.T)   { prove.Check(t, ProveEveryForwardFin) }
func TestEveryReverseRead(t *testing.T)  { prove.Check(t, ProveEveryReverseRead) }
func TestEveryReverseWrite(t *testing.T) { prove.Check(t, ProveEveryReverseWrite) }
func TestEveryReverseFin(t *testing.T)   { prove.Check(t, ProveEveryReverseFin) }
func TestDirection(t *testing.T)         { prove.Check(t, ProveDirection) }
func TestRefusal(t *testing.T)           { prove.Check(t, ProveRefusal) }
func TestStart(t *testing.T)             { prove.Check(t, ProveStart) }
func TestAccept(t *testing.T)            { prove.Check(t, ProveAccept) }
func TestClientReady(t *testing.T)       { prove.Check(t, ProveClientReady) }
func TestUpstreamReady(t *testing.T)     { prove.Check(t, ProveUpstreamReady) }
func TestConnectDone(t *testing.T)       { prove.Check(t, ProveConnectDone) }
func TestConnectFailed(t *testing.T)     { prove.Check(t, ProveConnectFailed) }
func TestLateEvent(t *testing.T)         { prove.Check(t, ProveLateEvent) }
func TestSweep(t *testing.T)             { prove.Check(t, ProveSweep) }
func TestDrainAndResume(t *testing.T)    { prove.Check(t, ProveDrainAndResume) }
