package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveDirection shows that the operations are total: on any state and count,
// valid or not, they agree with the model.
func ProveDirection(p *prove.P) {
	p.NoOverflow()
	capacity, n := anyNear(p, "capacity", 4), anyNear(p, "n", 4)
	d := core.Direction{Head: anyNear(p, "head", 4), Tail: anyNear(p, "tail", 4), EOF: p.Bool("eof"), FIN: p.Bool("fin")}
	agrees := func(op model.Op, got *core.Direction, accepted bool) bool {
		want, allowed := model.Direction(d).Apply(op, n, capacity)
		return accepted == allowed && model.Direction(*got) == want
	}
	filled, consumed, finished := d, d, d
	p.Assert("valid_as_modelled", d.Valid(capacity) == model.Direction(d).Valid(capacity))
	p.Assert("fill_as_modelled", agrees(model.Read, &filled, filled.Fill(n, capacity)))
	p.Assert("consume_as_modelled", agrees(model.Write, &consumed, consumed.Consume(n, capacity)))
	p.Assert("finish_as_modelled", agrees(model.Shutdown, &finished, finished.Finish(capacity)))
}

// A boaster breaks the contract: it reports success with any count.
type boaster struct{ count int }

func (b boaster) Read(core.Conn, []byte, int, int) (int, core.Outcome)  { return b.count, core.Done }
func (b boaster) Write(core.Conn, []byte, int, int) (int, core.Outcome) { return b.count, core.Done }
func (b boaster) Shutdown(core.Conn) core.Outcome                       { return core.Done }

// ProveRefusal shows that a count or a state that the direction refuses stops the
// pair, and changes nothing else.
func ProveRefusal(p *prove.P) {
	const shift, capacity = 2, 4
	geometry, _ := core.NewGeometry(1, shift)
	count := anyNear(p, "count", capacity)
	site := &core.Site{Sockets: boaster{count}, Geometry: geometry}
	d := core.Direction{Head: p.Int("head", -1, capacity+1), Tail: p.Int("tail", -1, capacity+1), EOF: p.Bool("eof"), FIN: p.Bool("fin")}
	p.Assume(d.Head <= d.Tail)
	start := core.Pair{Connected: true, Alive: true, Forward: d, Reverse: d}

	check := func(op model.Op, reverse bool, run func(*core.Pair) int) {
		cut, pair, want := model.Cut{Op: op, Reverse: reverse}, start, transition.Modelled(start)
		moved := 0
		if cut.Waiting(want, capacity) {
			want = cut.Next(want, capacity, model.Result{Success: true, Count: count})
			if want.Alive && op != model.Shutdown {
				moved = count
			}
		}
		returned := run(&pair)
		p.Assert("refusal_stops_pair", transition.Modelled(pair) == want && returned == moved)
		p.Cover("refused", !pair.Alive)
	}
	check(model.Read, false, func(pair *core.Pair) int { return pair.ForwardRead(site, core.Readable) })
	check(model.Read, true, func(pair *core.Pair) int { return pair.ReverseRead(site, core.Readable) })
	check(model.Write, false, func(pair *core.Pair) int { return pair.ForwardWrite(site) })
	check(model.Write, true, func(pair *core.Pair) int { return pair.ReverseWrite(site) })
	check(model.Shutdown, false, func(pair *core.Pair) int { pair.ForwardFin(site); return 0 })
	check(model.Shutdown, true, func(pair *core.Pair) int { pair.ReverseFin(site); return 0 })
}
