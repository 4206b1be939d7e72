package core

// Time is nanoseconds: a length of time, or an instant on a clock that starts
// at zero and never goes back.
type Time int64

// Timeouts bound how long a pair may wait.
type Timeouts struct {
	Connect Time // for each upstream address to answer
	Idle    Time // for a byte to move either way; zero is no limit
}

// NoSlot ends the list of free slots.
const NoSlot = -1

// A Slot is the place of one pair.
type Slot struct {
	Open             bool
	Pair             Pair // left over from the last owner unless Open
	Client, Upstream Watch
	Forward, Reverse Pages
	Since            Time // when the dial began or, once connected, a byte last moved
	NextAddress      int  // the upstream address to try if this one fails
	NextFree         int  // unless Open
}

// Counters count what has happened since the start. Each accepted client that
// is no longer open is in exactly one of the five counters after Accepted.
type Counters struct {
	Accepted     uint64
	Completed    uint64 // both streams ended, and were delivered whole
	Failed       uint64 // a socket was reset or gave an error
	Unreachable  uint64 // no upstream address answered
	TimedOut     uint64 // idle for too long
	CutOff       uint64 // still open when the drain ran out
	Starved      uint64 // times that accepting paused for lack of descriptors
	ForwardBytes uint64 // written to upstreams
	ReverseBytes uint64 // written to clients
}

// A Table is the state of the whole loop. Its events are Accept, Ready, Sweep,
// Resume and Drain. Each takes constant time and touches at most one slot.
type Table struct {
	System   System
	Geometry Geometry
	Timeouts Timeouts
	Buffer   []byte
	Slots    []Slot

	Used int // the slots from here on have never had an owner
	Free int // the slot that closed last, whose pages are the warmest, or NoSlot
	Open int // the number of open slots

	Listening bool // the listener is being watched
	Starved   bool // Accept ran short of descriptors, and none has been freed since
	Draining  bool
	DrainBy   Time

	Counters Counters
}

// NewTable returns an empty table that is listening. The buffer must hold
// geometry.BufferSize() bytes.
func NewTable(system System, geometry Geometry, timeouts Timeouts, buffer []byte) *Table {
	t := &Table{
		System:   system,
		Geometry: geometry,
		Timeouts: timeouts,
		Buffer:   buffer,
		Slots:    make([]Slot, geometry.Slots()),
		Free:     NoSlot,
	}
	t.watchListener()
	return t
}

// claim takes a vacant slot. There is one whenever the table is listening.
func (t *Table) claim() int {
	t.Open++
	if t.Free == NoSlot {
		t.Used++
		return t.Used - 1
	}
	index := t.Free
	t.Free = t.Slots[index].NextFree
	return index
}

// close ends the pair in s and frees the slot. A pair that did not finish is
// reset, so that neither peer takes a cut stream for a whole one.
func (t *Table) close(index int, s *Slot) {
	reset := !s.Pair.finished()
	t.closeSocket(s.Pair.Client, &s.Client, reset)
	t.closeSocket(s.Pair.Upstream, &s.Upstream, reset)
	s.Open = false
	s.NextFree = t.Free
	t.Free = index
	t.Open--
	t.Starved = false
}

func (p *Pair) finished() bool { return p.Forward.FIN && p.Reverse.FIN }

// settle closes a pair that is over, and otherwise asks for what it waits on.
func (t *Table) settle(index int, s *Slot) {
	switch {
	case s.Pair.finished():
		t.Counters.Completed++
		t.close(index, s)
	case !s.Pair.Alive || !t.watchPair(index, s):
		t.Counters.Failed++
		t.close(index, s)
	}
}

// store ends every event on a slot, which works on a copy of it.
func (t *Table) store(index int, s *Slot) {
	t.Slots[index] = *s
	t.watchListener()
}
