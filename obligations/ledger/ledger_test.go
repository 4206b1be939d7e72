package ledger

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestLineCheck(t *testing.T) { prove.Check(t, ProveLineCheck) }
func TestDangling(t *testing.T)  { prove.Check(t, ProveDangling) }
func TestRecovery(t *testing.T)  { prove.Check(t, ProveRecovery) }
