package core

// A Watch is what the System has been asked about one socket of a slot.
type Watch struct {
	Interest Readiness
	// Generation counts the sockets that closed here, which tells their late
	// events from those of the present one.
	Generation uint32
}

// wants returns what a connected socket waits for, given the direction that it
// feeds and the one that feeds it. A FIN that could not be sent waits like a
// byte.
func wants(in, out Direction, capacity int) Readiness {
	var interest Readiness
	if in.hasRoom(capacity) {
		interest = Readable
	}
	if out.holdsBytes() || out.needsFIN() {
		interest |= Writable
	}
	return interest
}

// watchPair asks for exactly what the pair waits on, and reports whether the
// System agreed.
func (t *Table) watchPair(index int, s *Slot) bool {
	capacity := t.Geometry.Capacity()
	client := wants(s.Pair.Forward, s.Pair.Reverse, capacity)
	upstream := Writable // which is how the end of a dial is announced
	if s.Pair.Connected {
		upstream = wants(s.Pair.Reverse, s.Pair.Forward, capacity)
	}
	return t.watch(s.Pair.Client, Token{Slot: index}, &s.Client, client) &&
		t.watch(s.Pair.Upstream, Token{Slot: index, Upstream: true}, &s.Upstream, upstream)
}

func (t *Table) watch(conn Conn, token Token, w *Watch, interest Readiness) bool {
	from := w.Interest
	if from == interest {
		return true
	}
	w.Interest = interest
	token.Generation = w.Generation
	return t.System.Watch(conn, token, from, interest)
}

func (t *Table) closeSocket(conn Conn, w *Watch, reset bool) {
	t.System.Close(conn, reset)
	*w = Watch{Generation: w.Generation + 1}
}

// watchListener listens exactly when a client could be taken. At other times
// clients wait in the kernel's backlog.
func (t *Table) watchListener() {
	on := t.Open < len(t.Slots) && !t.Starved && !t.Draining
	if on != t.Listening {
		t.Listening = on
		t.System.WatchListener(on)
	}
}
