package core

const (
	// Linger is how long an empty region keeps its memory for the next burst.
	Linger Time = 1e9
	// Trickle is the largest read that is not a burst. Heartbeats must not keep
	// a whole region in memory.
	Trickle = 4096
)

// Pages says whether a region may take up memory.
type Pages struct {
	Held  bool
	Since Time // the first read after a release, or the last burst
}

func (p *Pages) use(read int, now Time) {
	if read > Trickle || read > 0 && !p.Held {
		*p = Pages{Held: true, Since: now}
	}
}

// Sweep is the event of time passing for one slot below Used: it enforces the
// deadlines and gives back the memory of regions that are empty and quiet.
func (t *Table) Sweep(index int, now Time) {
	s := t.Slots[index]
	if s.Open {
		t.expire(index, &s, now)
	}
	if !s.Open || !s.Pair.Forward.holdsBytes() {
		t.release(&s.Forward, t.Geometry.ForwardBase(index), now)
	}
	if !s.Open || !s.Pair.Reverse.holdsBytes() {
		t.release(&s.Reverse, t.Geometry.ReverseBase(index), now)
	}
	t.store(index, &s)
}

func (t *Table) expire(index int, s *Slot, now Time) {
	waited := now - s.Since
	switch {
	case t.Draining && now >= t.DrainBy:
		t.Counters.CutOff++
		t.close(index, s)
	case !s.Pair.Connected && waited >= t.Timeouts.Connect:
		t.redial(index, s, now)
	case s.Pair.Connected && t.Timeouts.Idle > 0 && waited >= t.Timeouts.Idle:
		t.Counters.TimedOut++
		t.close(index, s)
	}
}

func (t *Table) release(pages *Pages, base int, now Time) {
	if pages.Held && now-pages.Since >= Linger {
		pages.Held = false
		t.System.Release(t.Buffer, base, t.Geometry.Capacity())
	}
}
