package check

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/checkrelay/checkrelay/internal/verdict"
	"github.com/checkrelay/checkrelay/internal/verify"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/replay"
)

// poolSize bounds the replays that one victim can cost before the solver is asked.
const poolSize = 48

// A witnessPool holds, for each harness, the inputs that met a cover or killed
// a mutant, the latest killer first.
type witnessPool struct {
	mu        sync.Mutex
	witnesses map[*target][][]byte
}

func (r *run) knownWitnesses() *witnessPool {
	pool := &witnessPool{witnesses: map[*target][][]byte{}}
	for _, t := range r.targets {
		for _, o := range t.proof.Rows {
			if o.Witness != "" {
				pool.promote(t, t.proof.Files[o.Witness])
			}
		}
	}
	return pool
}

func (p *witnessPool) promote(t *target, data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	list := [][]byte{data}
	for _, other := range p.witnesses[t] {
		if len(list) < poolSize && !bytes.Equal(other, data) {
			list = append(list, other)
		}
	}
	p.witnesses[t] = list
}

// try replays the known inputs on a victim. If none violates anything, the attempt is zero.
func (p *witnessPool) try(ctx context.Context, v victim) (attempt, error) {
	p.mu.Lock()
	list := slices.Clone(p.witnesses[v.original])
	p.mu.Unlock()
	for _, data := range list {
		outcome, err := runWitness(ctx, v.program, data)
		if err != nil {
			return attempt{}, err
		}
		if len(outcome.Violated) > 0 && (outcome.End == replay.Finished || outcome.End == replay.Trapped) {
			w, err := witness.Decode(data)
			if err != nil {
				return attempt{}, err
			}
			w.Obligation = outcome.Violated[0].Name
			return v.judge(ctx, verify.Row{Status: verdict.Refuted, Witness: w})
		}
		if outcome.End == replay.OverBudget {
			break
		}
	}
	return attempt{}, nil
}
