package ledger

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	model "github.com/checkrelay/checkrelay/model/ledger"
	"github.com/checkrelay/checkrelay/prove"
)

func TestLineCheck(t *testing.T) { prove.Check(t, ProveLineCheck) }
func TestDangling(t *testing.T)  { prove.Check(t, ProveDangling) }
func TestRecovery(t *testing.T)  { prove.Check(t, ProveRecovery) }

// The proofs stop at a few events, long before the tracker sweeps by itself.
func TestLongHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var calls chain.Calls
	history := make([]model.Event, 3000)
	for seq := range history {
		event := model.Event{IsResult: random.IntN(2) == 0, Run: [16]byte{byte(random.IntN(4))}, ID: strings.Repeat("x", random.IntN(100))}
		if history[seq] = event; event.IsResult {
			calls.Answered(uint64(seq), event.Run, event.ID)
		} else {
			calls.Called(chain.Call{Seq: uint64(seq), Run: event.Run, ID: event.ID})
		}
	}
	if dangling := calls.Dangling(); len(dangling) == 0 || !isExactly(dangling, history, func(chain.RunID) bool { return true }) {
		t.Errorf("the %d dangling calls are not the model's", len(dangling))
	}
}
