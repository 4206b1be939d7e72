package transition

import (
	"github.com/checkrelay/checkrelay/impl/relay/core"
	model "github.com/checkrelay/checkrelay/model/relay"
	"github.com/checkrelay/checkrelay/prove"
)

// A Stream is all that one direction has ever read, and ever written.
type Stream struct{ R, W prove.History }

// A Mock is any socket layer that keeps the contract. It acts on the arguments
// that it is given, right or wrong, and remembers its last call.
type Mock struct {
	P      *prove.P
	Stream *Stream // grows by the bytes that really move

	Calls  int
	Call   model.Call
	Result model.Result

	outcome core.Outcome
	landed  []byte // by a successful read
}

// Read implements core.Sockets.
func (m *Mock) Read(conn core.Conn, buf []byte, off, n int) (int, core.Outcome) {
	m.begin(model.Call{Op: model.Read, Conn: int(conn), Offset: off, Length: n}, inRange(buf, off, n))
	if m.outcome == core.Done || m.outcome == core.Failed {
		// A read that fails may leave anything in its range.
		data := m.P.Bytes("data", 0, n)
		copy(buf[off:], data)
		if m.outcome == core.Done {
			m.landed, m.Result.Count = data, len(data)
			m.Stream.R = m.Stream.R.Append(data)
		}
	}
	return m.count(), m.outcome
}

// Write implements core.Sockets.
func (m *Mock) Write(conn core.Conn, buf []byte, off, n int) (int, core.Outcome) {
	m.begin(model.Call{Op: model.Write, Conn: int(conn), Offset: off, Length: n}, inRange(buf, off, n))
	if m.outcome == core.Done {
		m.Result.Count = m.P.Int("taken", 1, n)
		m.Stream.W = m.Stream.W.Append(buf[off : off+m.Result.Count])
	}
	return m.count(), m.outcome
}

// Shutdown implements core.Sockets.
func (m *Mock) Shutdown(conn core.Conn) core.Outcome {
	m.begin(model.Call{Op: model.Shutdown, Conn: int(conn)}, true)
	return m.outcome
}

func (m *Mock) begin(call model.Call, valid bool) {
	m.Calls++
	m.Call = call
	m.outcome = AnyOutcome(m.P, "outcome")
	if !valid {
		m.outcome = core.InvalidRange
	}
	m.Result = model.Result{
		Success: m.outcome == core.Done,
		Fatal:   m.outcome == core.Failed || m.outcome == core.InvalidRange,
	}
}

// count returns what a call reports, which is noise unless it succeeded.
func (m *Mock) count() int {
	noise := prove.Any[int](m.P, "noise")
	if m.Result.Success {
		return m.Result.Count
	}
	return noise
}

// Made reports whether the mock got exactly the call want, or none if want is zero.
func (m *Mock) Made(want model.Call) bool { return m.Calls <= 1 && m.Call == want }

// AnyOutcome returns any outcome of a call whose arguments are valid.
func AnyOutcome(p *prove.P, name string) core.Outcome {
	return core.Outcome(p.Int(name, int(core.Done), int(core.Failed)))
}

func inRange(buf []byte, off, n int) bool { return off >= 0 && n > 0 && n <= len(buf)-off }
