package native

import "strings"

// shrinkRuns bounds the work of simplifying one outcome.
const shrinkRuns = 2000

// A shrinker simplifies the inputs themselves, not the random bits behind them,
// so a buffer that was filled from a seed shrinks like any other.
type shrinker struct {
	harness Harness
	wanted  func(*Outcome) bool
	best    *Outcome
	runs    int
}

func shrink(h Harness, found *Outcome, wanted func(*Outcome) bool) *Outcome {
	s := &shrinker{harness: h, wanted: wanted, best: found}
	for before := (*Outcome)(nil); before != s.best; {
		before = s.best
		for i := 0; i < len(s.best.draws); i++ {
			if d := s.best.draws[i]; d.kind.isSequence() {
				s.sequence(i, d)
			} else {
				s.number(i, d)
			}
		}
	}
	return s.best
}

// try runs the best inputs with the ith replaced, and keeps them if they are wanted.
func (s *shrinker) try(i int, v value) bool {
	if s.runs == shrinkRuns || i >= len(s.best.draws) || v == s.best.draws[i].value {
		return false
	}
	s.runs++
	queues := adapted{}
	for j, d := range s.best.draws {
		if j == i {
			d.value = v
		}
		queues[d.name] = append(queues[d.name], d.value)
	}
	outcome := execute(s.harness, queues)
	if !s.wanted(outcome) {
		return false
	}
	s.best = outcome
	return true
}

// bisect looks between good and target for the last number that works.
func bisect(good, target uint64, works func(uint64) bool) uint64 {
	if good == target || works(target) {
		return target
	}
	for bad := target; max(good, bad)-min(good, bad) > 1; {
		if mid := min(good, bad) + (max(good, bad)-min(good, bad))/2; works(mid) {
			good = mid
		} else {
			bad = mid
		}
	}
	return good
}

func (s *shrinker) number(i int, d draw) {
	bisect(d.number, d.simplest(), func(n uint64) bool { return s.try(i, value{number: n}) })
}

func (s *shrinker) sequence(i int, d draw) {
	const short = 64 // worth trying byte by byte
	works := func(data string) bool { return s.try(i, value{data: data}) }
	data := d.data[:bisect(uint64(len(d.data)), d.lo, func(n uint64) bool { return works(d.data[:n]) })]
	for at := min(len(data), short) - 1; at >= 0 && uint64(len(data)) > d.lo; at-- {
		if without := data[:at] + data[at+1:]; works(without) {
			data = without
		}
	}
	if d.kind != stringKind {
		kept := uint64(len(strings.TrimRight(data, "\x00")))
		bisect(kept, 0, func(n uint64) bool { return works(data[:n] + strings.Repeat("\x00", len(data)-int(n))) })
	}
}

// adapted is the source that gives the values of an earlier run, by name, and
// forces each into the range that is asked for now.
type adapted map[string][]value

func (a adapted) answer(_ *Run, q request) (value, error) {
	v := value{number: q.simplest()}
	if queue := a[q.name]; len(queue) > 0 {
		v, a[q.name] = queue[0], queue[1:]
	}
	if !q.kind.isSequence() {
		return value{number: q.clamp(v.number)}, nil
	}
	length := int(q.clamp(uint64(len(v.data))))
	return value{data: (v.data + strings.Repeat("\x00", max(0, length-len(v.data))))[:length]}, nil
}
