package relayloop

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/obligations/internal/transition"
	"github.com/checkrelay/checkrelay/prove"
)

// A socket is what the kernel knows of one connection.
type socket struct {
	conn           core.Conn
	opened, closed bool
	reset          bool
	interest       core.Readiness
	token          core.Token
}

func (s *socket) live() bool { return s.opened && !s.closed }

func (s *socket) is(conn core.Conn) bool { return s.live() && s.conn == conn }

// A transfer is the calls that one transition made.
type transfer struct {
	calls  int
	call   model.Call
	result model.Result
}

// A flow is what the kernel knows of one direction.
type flow struct {
	stream           transition.Stream
	read, write, fin transfer
	releases         int
}

// requests counts the calls that an event made, or should have.
type requests struct{ accepts, dials, dialFrom, checks, transfers int }

// A kernel is any core.System that keeps the contract. It follows the sockets of
// the touched slot; a call on any other is a misuse.
type kernel struct {
	p       *prove.P
	other   *place
	regions model.Regions
	connect core.Outcome // how the dial in progress turns out

	client, upstream, dialed socket // dialed is one that this event made
	forward, reverse         flow
	listening                bool

	requests     requests
	accepted     core.Outcome
	nextAddress  int
	refusedWatch bool
	fatal        bool // a transfer or a watch failed for good
	misused      bool
	strayClose   bool
}

// use notes a call that needs a live socket of the touched slot.
func (k *kernel) use(conn core.Conn) { k.misused = k.misused || !k.owns(conn) }

func (k *kernel) owns(conn core.Conn) bool {
	return k.client.is(conn) || k.upstream.is(conn) || k.dialed.is(conn)
}

// newSocket returns one with any name that is not in use, even that of one just closed.
func (k *kernel) newSocket(name string) socket {
	conn := prove.Any[core.Conn](k.p, name)
	k.p.Assume(!k.owns(conn) && !k.other.holds(conn))
	return socket{conn: conn, opened: true}
}

// carry runs a call of the socket contract on the direction that it really affects.
func (k *kernel) carry(conn core.Conn, forward bool, call func(*transition.Mock)) {
	k.use(conn)
	k.requests.transfers++
	stream := k.reverse.stream
	if forward {
		stream = k.forward.stream
	}
	mock := &transition.Mock{P: k.p, Stream: &stream}
	call(mock)
	k.fatal = k.fatal || mock.Result.Fatal
	if forward {
		k.forward.record(mock)
	} else {
		k.reverse.record(mock)
	}
}

func (f *flow) record(mock *transition.Mock) {
	f.stream = *mock.Stream
	t := f.transfer(mock.Call.Op)
	*t = transfer{t.calls + 1, mock.Call, mock.Result}
}

func (f *flow) transfer(op model.Op) *transfer {
	switch op {
	case model.Read:
		return &f.read
	case model.Write:
		return &f.write
	}
	return &f.fin
}

func (k *kernel) Read(conn core.Conn, buf []byte, off, n int) (count int, outcome core.Outcome) {
	k.carry(conn, conn == k.client.conn, func(m *transition.Mock) { count, outcome = m.Read(conn, buf, off, n) })
	return count, outcome
}

func (k *kernel) Write(conn core.Conn, buf []byte, off, n int) (count int, outcome core.Outcome) {
	k.carry(conn, conn != k.client.conn, func(m *transition.Mock) { count, outcome = m.Write(conn, buf, off, n) })
	return count, outcome
}

func (k *kernel) Shutdown(conn core.Conn) (outcome core.Outcome) {
	k.carry(conn, conn != k.client.conn, func(m *transition.Mock) { outcome = m.Shutdown(conn) })
	return outcome
}

func (k *kernel) Accept() (core.Conn, core.Outcome) {
	k.requests.accepts++
	k.accepted = transition.AnyOutcome(k.p, "accept")
	client := k.newSocket("accepted")
	if k.accepted == core.Done {
		k.misused = k.misused || k.client.opened
		k.client = client
	}
	return client.conn, k.accepted
}

func (k *kernel) Dial(first int) (core.Conn, int, bool) {
	k.requests.dials++
	k.requests.dialFrom = first
	k.nextAddress = prove.Any[int](k.p, "next_address")
	dialed, ok := k.newSocket("dialed"), k.p.Bool("dial_starts")
	if ok {
		k.dialed = dialed
	}
	return dialed.conn, k.nextAddress, ok
}

func (k *kernel) Connected(conn core.Conn) core.Outcome {
	k.requests.checks++
	k.misused = k.misused || !k.upstream.is(conn)
	return k.connect
}

func (k *kernel) Watch(conn core.Conn, token core.Token, from, to core.Readiness) bool {
	k.use(conn)
	if !k.p.Bool("watch_works") {
		k.refusedWatch, k.fatal = true, true
		return false
	}
	for _, s := range k.sockets() {
		if s.is(conn) {
			k.misused = k.misused || from != s.interest || from == to
			s.interest, s.token = to, token
		}
	}
	return true
}

func (k *kernel) WatchListener(on bool) {
	k.misused = k.misused || on == k.listening
	k.listening = on
}

func (k *kernel) Close(conn core.Conn, reset bool) {
	k.strayClose = k.strayClose || !k.owns(conn)
	for _, s := range k.sockets() {
		if s.is(conn) {
			s.closed, s.reset, s.interest = true, reset, 0
		}
	}
}

func (k *kernel) sockets() [3]*socket { return [3]*socket{&k.client, &k.upstream, &k.dialed} }

// Release leaves anything in the range.
func (k *kernel) Release(buf []byte, off, n int) {
	switch {
	case off == k.regions.Forward && n == k.regions.Capacity:
		k.forward.releases++
	case off == k.regions.Reverse && n == k.regions.Capacity:
		k.reverse.releases++
	default:
		k.misused = true
	}
	copy(buf[off:off+n], k.p.Bytes("released", n, n))
}
