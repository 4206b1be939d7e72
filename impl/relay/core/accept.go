package core

// Accept is the event of a waiting client. It reports whether it took one, in
// which case another may be waiting.
func (t *Table) Accept(now Time) bool {
	if !t.Listening {
		return false
	}
	client, outcome := t.System.Accept()
	if outcome == Done {
		t.admit(client, now)
	} else if outcome.fatal() {
		// The client still waits, so to go on listening would be to spin.
		t.Counters.Starved++
		t.Starved = true
		t.watchListener()
	}
	return outcome == Done
}

func (t *Table) admit(client Conn, now Time) {
	t.Counters.Accepted++
	upstream, next, ok := t.System.Dial(0)
	if !ok {
		t.Counters.Unreachable++
		t.System.Close(client, true)
		return
	}
	index := t.claim()
	s := t.Slots[index]
	s.Open = true
	s.Pair = Pair{Client: client, Upstream: upstream, Alive: true}
	s.Since, s.NextAddress = now, next
	t.settle(index, &s)
	t.store(index, &s)
}

// redial gives up on the upstream address and tries the next. Nothing has been
// written yet, so the forward queue carries over.
func (t *Table) redial(index int, s *Slot, now Time) {
	upstream, next, ok := t.System.Dial(s.NextAddress)
	if !ok {
		t.Counters.Unreachable++
		t.close(index, s)
		return
	}
	t.closeSocket(s.Pair.Upstream, &s.Upstream, true)
	s.Pair.Upstream = upstream
	s.Since, s.NextAddress = now, next
	t.settle(index, s)
}

// Resume is the event of time passing after a shortage of descriptors, which
// something outside the table may have ended.
func (t *Table) Resume() {
	t.Starved = false
	t.watchListener()
}

// Drain is the event of a request to stop: no client is accepted any more, and
// Sweep cuts off the pairs still open at the instant by. A later call can only
// bring that instant forward.
func (t *Table) Drain(by Time) {
	if t.Draining {
		by = min(by, t.DrainBy)
	}
	t.Draining, t.DrainBy = true, by
	t.watchListener()
}

// Drained reports whether the loop may stop.
func (t *Table) Drained() bool { return t.Draining && t.Open == 0 }
