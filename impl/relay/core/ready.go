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
	switch {
	case !token.Upstream:
		t.pump(index, &s, ready, 0, now)
	case s.Pair.Connected:
		t.pump(index, &s, 0, ready, now)
	case ready&(Writable|Hangup) != 0:
		t.finishDial(index, &s, ready, now)
	}
	t.store(index, &s)
}

func (s *Slot) owns(token Token) bool {
	if token.Upstream {
		return s.Open && token.Generation == s.Upstream.Generation
	}
	return s.Open && token.Generation == s.Client.Generation
}

func (t *Table) finishDial(index int, s *Slot, ready Readiness, now Time) {
	outcome := t.System.Connected(s.Pair.Upstream)
	if outcome == Done {
		s.Pair.Connected = true
		s.Since = now
		t.pump(index, s, 0, ready, now)
	} else if outcome.fatal() {
		t.redial(index, s, now)
	}
}

// pump runs each transition once. What is left over is reported again, so a
// busy pair cannot keep the others waiting.
func (t *Table) pump(index int, s *Slot, client, upstream Readiness, now Time) {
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
