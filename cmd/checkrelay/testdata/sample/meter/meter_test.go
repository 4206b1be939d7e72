package meter

import (
	"testing"

	"github.com/checkrelay/checkrelay/prove"
)

func ProveMidpoint(p *prove.P) {
	lo, hi := prove.Any[int32](p, "lo"), prove.Any[int32](p, "hi")
	p.Assume(0 <= lo && lo <= hi)
	mid := Midpoint(lo, hi)
	p.Assert("in_range", lo <= mid && mid <= hi)
	p.Cover("wide", hi-lo > 1<<30)
}

type mockDevice struct {
	p     *prove.P
	reads int
}

func (d *mockDevice) Read() int {
	d.reads++
	n := d.p.Int("reading", 0, 100)
	d.p.Note("got_data", n > 0)
	return n
}

func ProvePoll(p *prove.P) {
	d, ready := &mockDevice{p: p}, p.Bool("ready")
	n := Poll(d, ready)
	p.Assert("reads_when_ready", (d.reads == 1) == ready)
	p.Assert("bounded", 0 <= n && n <= 100)
}

func TestPoll(t *testing.T) { prove.Check(t, ProvePoll) }
