package proposal

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func TestVerdicts(t *testing.T)   { prove.Check(t, ProveVerdicts) }
func TestWholeCard(t *testing.T)  { prove.Check(t, ProveWholeCard) }
func TestSavePlan(t *testing.T)   { prove.Check(t, ProveSavePlan) }
func TestSavedBytes(t *testing.T) { prove.Check(t, ProveSavedBytes) }
