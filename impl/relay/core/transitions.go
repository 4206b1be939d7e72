package core

// A Pair is a client and its upstream.
type Pair struct {
	Client, Upstream Conn
	Connected        bool      // the upstream has answered
	Alive            bool      // cleared by a fatal outcome or a refused count
	Forward          Direction // client to upstream
	Reverse          Direction // upstream to client
}

// A Site is where a pair's transitions act.
type Site struct {
	Sockets  Sockets
	Buffer   []byte
	Geometry Geometry
	Slot     int
}

// ForwardRead reads from the client if it is ready and the queue has room, and
// returns the number of bytes read. It alone may run before Connected.
func (p *Pair) ForwardRead(at *Site, client Readiness) int {
	capacity := at.Geometry.Capacity()
	if !p.Alive || !p.Forward.hasRoom(capacity) || client&(Readable|Hangup) == 0 {
		return 0
	}
	off := at.Geometry.ForwardBase(at.Slot) + p.Forward.Tail
	n, outcome := at.Sockets.Read(p.Client, at.Buffer, off, capacity-p.Forward.Tail)
	if !p.succeeded(outcome) {
		return 0
	}
	return p.counted(n, p.Forward.Fill(n, capacity))
}

// ForwardWrite offers the forward queue to the upstream, and returns the number
// of bytes taken.
func (p *Pair) ForwardWrite(at *Site) int {
	if !p.Alive || !p.Connected || !p.Forward.holdsBytes() {
		return 0
	}
	off := at.Geometry.ForwardBase(at.Slot) + p.Forward.Head
	n, outcome := at.Sockets.Write(p.Upstream, at.Buffer, off, p.Forward.Tail-p.Forward.Head)
	if !p.succeeded(outcome) {
		return 0
	}
	return p.counted(n, p.Forward.Consume(n, at.Geometry.Capacity()))
}

// ForwardFin passes the client's end of stream on, after its last byte.
func (p *Pair) ForwardFin(at *Site) {
	if !p.Alive || !p.Connected || !p.Forward.needsFIN() {
		return
	}
	if p.succeeded(at.Sockets.Shutdown(p.Upstream)) {
		p.Alive = p.Forward.Finish(at.Geometry.Capacity())
	}
}

// ReverseRead reads from the upstream if it is ready and the queue has room,
// and returns the number of bytes read.
func (p *Pair) ReverseRead(at *Site, upstream Readiness) int {
	capacity := at.Geometry.Capacity()
	if !p.Alive || !p.Connected || !p.Reverse.hasRoom(capacity) || upstream&(Readable|Hangup) == 0 {
		return 0
	}
	off := at.Geometry.ReverseBase(at.Slot) + p.Reverse.Tail
	n, outcome := at.Sockets.Read(p.Upstream, at.Buffer, off, capacity-p.Reverse.Tail)
	if !p.succeeded(outcome) {
		return 0
	}
	return p.counted(n, p.Reverse.Fill(n, capacity))
}

// ReverseWrite offers the reverse queue to the client, and returns the number
// of bytes taken.
func (p *Pair) ReverseWrite(at *Site) int {
	if !p.Alive || !p.Connected || !p.Reverse.holdsBytes() {
		return 0
	}
	off := at.Geometry.ReverseBase(at.Slot) + p.Reverse.Head
	n, outcome := at.Sockets.Write(p.Client, at.Buffer, off, p.Reverse.Tail-p.Reverse.Head)
	if !p.succeeded(outcome) {
		return 0
	}
	return p.counted(n, p.Reverse.Consume(n, at.Geometry.Capacity()))
}

// ReverseFin passes the upstream's end of stream on, after its last byte.
func (p *Pair) ReverseFin(at *Site) {
	if !p.Alive || !p.Connected || !p.Reverse.needsFIN() {
		return
	}
	if p.succeeded(at.Sockets.Shutdown(p.Client)) {
		p.Alive = p.Reverse.Finish(at.Geometry.Capacity())
	}
}

// succeeded reports whether a call did its work, and stops the pair if it never
// will.
func (p *Pair) succeeded(outcome Outcome) bool {
	if outcome.fatal() {
		p.Alive = false
	}
	return outcome == Done
}

// counted returns n if the direction accepted it, and otherwise stops the pair.
func (p *Pair) counted(n int, accepted bool) int {
	if !accepted {
		p.Alive = false
		return 0
	}
	return n
}
