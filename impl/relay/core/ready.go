package core

// Ready is the event of readiness on the socket that was watched with token.
// If that socket has been closed since, nothing happens.
func (t *Table) Ready(token Token, ready Readiness, now Time) {
	index := token.Slot
	if index < 0 || index >= len(t.Slots) {
		return
	}
	s := t.Slots[index]
	if !s.owns(token) {
		return
	}
	dialing := token.Upstream && !s.Pair.Connected
	if !dialing || t.finishDial(index, &s, ready, now) {
		t.pump(index, &s, token, ready, now)
	}
	t.store(index, &s)
}

func (s *Slot) owns(token Token) bool {
	if token.Upstream {
		return s.Open && token.Generation == s.Upstream.Generation
	}
	return s.Open && token.Generation == s.Client.Generation
}

// finishDial reports whether the upstream has now answered.
func (t *Table) finishDial(index int, s *Slot, ready Readiness, now Time) bool {
	if ready&(Writable|Hangup) == 0 {
		return false
	}
	outcome := t.System.Connected(s.Pair.Upstream)
	if outcome == Done {
		s.Pair.Connected, s.Since = true, now
	} else if outcome.fatal() {
		t.redial(index, s, now)
	}
	return outcome == Done
}

// pump runs each transition once. What is left over is reported again, so a
// busy pair cannot keep the others waiting.
func (t *Table) pump(index int, s *Slot, token Token, ready Readiness, now Time) {
	client, upstream := ready, Readiness(0)
	if token.Upstream {
		client, upstream = 0, ready
	}
	at := &Site{Sockets: t.System, Buffer: t.Buffer, Geometry: t.Geometry, Slot: index}
	forwardIn := s.Pair.ForwardRead(at, client)
	forwardOut := s.Pair.ForwardWrite(at)
	s.Pair.ForwardFin(at)
	reverseIn := s.Pair.ReverseRead(at, upstream)
	reverseOut := s.Pair.ReverseWrite(at)
	s.Pair.ReverseFin(at)

	t.Counters.ForwardBytes += uint64(forwardOut)
	t.Counters.ReverseBytes += uint64(reverseOut)
	s.Forward.use(forwardIn, now)
	s.Reverse.use(reverseIn, now)
	// A client that keeps sending must not put off the connect timeout.
	if s.Pair.Connected && forwardIn+forwardOut+reverseIn+reverseOut > 0 {
		s.Since = now
	}
	t.settle(index, s)
}
