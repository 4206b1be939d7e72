// Package relay specifies the relay's six transitions as one table of cases.
package relay

// A Direction is a queue in a region: bytes Head to Tail are waiting.
type Direction struct {
	Head, Tail int
	EOF, FIN   bool
}

// Valid reports whether d is a state of a region of c bytes.
func (d Direction) Valid(c int) bool {
	if d.FIN && (!d.EOF || d.Head != d.Tail) {
		return false
	}
	return 0 <= d.Head && d.Head <= d.Tail && d.Tail <= c
}

// An Op is an operation on a direction, and the I/O call that goes with it.
type Op int

// The operations.
const (
	None Op = iota
	Read
	Write
	Shutdown
)

// Wants reports whether a valid direction has a use for op.
func (d Direction) Wants(op Op, c int) bool {
	switch op {
	case Read:
		return !d.EOF && d.Tail < c
	case Write:
		return d.Head < d.Tail
	case Shutdown:
		return d.EOF && d.Head == d.Tail && !d.FIN
	}
	return false
}

// Apply returns d after op moved n bytes, or d and false if that is not allowed.
func (d Direction) Apply(op Op, n, c int) (Direction, bool) {
	switch {
	case !d.Valid(c) || !d.Wants(op, c):
		return d, false
	case op == Read && n == 0:
		d.EOF = true
	case op == Read && 0 < n && n <= c-d.Tail:
		d.Tail += n
	case op == Write && n == d.Tail-d.Head:
		d.Head, d.Tail = 0, 0
	case op == Write && 0 < n && n < d.Tail-d.Head:
		d.Head += n
	case op == Shutdown:
		d.FIN = true
	default:
		return d, false
	}
	return d, true
}

// A Pair is two connections and the two directions between them.
type Pair struct {
	Client, Upstream int
	Connected, Alive bool
	Forward, Reverse Direction
}

// Regions says where a pair's two regions start, and their size.
type Regions struct{ Forward, Reverse, Capacity int }

// RegionsOf returns the regions of a slot when each holds c bytes.
func RegionsOf(slot, c int) Regions {
	return Regions{Forward: 2 * c * slot, Reverse: 2*c*slot + c, Capacity: c}
}

// A Cut is one of the six transitions.
type Cut struct {
	Op      Op
	Reverse bool
}

// Direction returns the direction of p that the cut acts on.
func (cut Cut) Direction(p Pair) Direction {
	if cut.Reverse {
		return p.Reverse
	}
	return p.Forward
}

// Base returns the start of the region that the cut acts on.
func (cut Cut) Base(r Regions) int {
	if cut.Reverse {
		return r.Reverse
	}
	return r.Forward
}

// Waiting reports whether the cut has work, so that only its socket can hold
// it up.
func (cut Cut) Waiting(p Pair, c int) bool {
	mayRun := p.Connected || cut == Cut{Op: Read}
	return p.Alive && mayRun && cut.Direction(p).Wants(cut.Op, c)
}

// A Call is an I/O call. The zero Call stands for none.
type Call struct {
	Op             Op
	Conn           int
	Offset, Length int
}

// Call returns the call that the cut must make, given the readiness of the
// socket that its direction reads from.
func (cut Cut) Call(p Pair, r Regions, readiness uint32) Call {
	source, destination := p.Client, p.Upstream
	if cut.Reverse {
		source, destination = destination, source
	}
	d, base := cut.Direction(p), cut.Base(r)
	switch {
	case !cut.Waiting(p, r.Capacity):
		return Call{}
	case cut.Op == Read && readiness&5 == 0:
		return Call{}
	case cut.Op == Read:
		return Call{Read, source, base + d.Tail, r.Capacity - d.Tail}
	case cut.Op == Write:
		return Call{Write, destination, base + d.Head, d.Tail - d.Head}
	}
	return Call{Op: Shutdown, Conn: destination}
}

// A Result is what came of a call. The zero Result is that nothing happened:
// no call was made, or it would have blocked, or it was interrupted.
type Result struct {
	Success, Fatal bool
	Count          int // bytes moved by a success
}

// Next returns the pair after the cut's call had the given result.
func (cut Cut) Next(p Pair, c int, result Result) Pair {
	switch {
	case result.Fatal:
		p.Alive = false
	case result.Success && cut.Reverse:
		p.Reverse, p.Alive = p.Reverse.Apply(cut.Op, result.Count, c)
	case result.Success:
		p.Forward, p.Alive = p.Forward.Apply(cut.Op, result.Count, c)
	}
	return p
}
