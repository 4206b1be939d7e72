package replay

import (
	"fmt"

	"github.com/checkrelay/checkrelay/internal/witness"
)

// inputs is a witness, and how much of it a run has used.
type inputs struct {
	byName  map[string]witness.Input
	drawn   map[string]int     // by the name that the harness gives
	choices map[string][]int64 // those that are left, by kind
}

func newInputs(w *witness.Witness) inputs {
	in := inputs{map[string]witness.Input{}, map[string]int{}, map[string][]int64{}}
	for _, input := range w.Inputs {
		in.byName[input.Name] = input
	}
	for _, choice := range w.Choices {
		in.choices[choice.Kind] = append(in.choices[choice.Kind], choice.Value)
	}
	return in
}

// draw returns the next input under the name that is the first argument.
func (m *machine) draw(f *frame) witness.Input {
	name := m.name(f)
	m.inputs.drawn[name]++
	name = witness.Numbered(name, m.inputs.drawn[name])
	in, ok := m.inputs.byName[name]
	if !ok {
		m.stop(Diverged, fmt.Sprintf("the witness has no input %q", name))
	}
	m.trace.event(in.Name + " = " + in.Value())
	return in
}

// refuse ends the run, because an input is not what was wanted.
func (m *machine) refuse(in witness.Input, wanted string) {
	m.stop(Diverged, fmt.Sprintf("input %q is %s, not %s", in.Name, in.Value(), wanted))
}

func (m *machine) drawBool(f *frame) value {
	in := m.draw(f)
	if in.Bool == nil {
		m.refuse(in, "a bool")
	}
	return boolValue(*in.Bool)
}

func (m *machine) drawAny(f *frame) value {
	in := m.draw(f)
	n, err := parseInt(f.resultType(), in.Int)
	if err != nil {
		m.refuse(in, "a value of type "+f.resultType().Name)
	}
	return n
}

func (m *machine) drawInt(f *frame) value {
	lo, hi := bigInt(f.argType(1), f.arg(1)), bigInt(f.argType(2), f.arg(2))
	if lo.Cmp(hi) > 0 {
		m.fatal("the range %d..%d of %q is empty", lo, hi, m.name(f))
	}
	in := m.draw(f)
	n, err := parseInt(f.resultType(), in.Int)
	if exact := bigInt(f.resultType(), n); err != nil || exact.Cmp(lo) < 0 || exact.Cmp(hi) > 0 {
		m.refuse(in, fmt.Sprintf("an integer in %d..%d", lo, hi))
	}
	return n
}

func (m *machine) drawSequence(f *frame, minLen, maxLen int64) witness.Input {
	if minLen < 0 || minLen > maxLen {
		m.fatal("%d..%d is not a range of lengths for %q", minLen, maxLen, m.name(f))
	}
	in := m.draw(f)
	if in.Hex == nil || int64(in.Len()) < minLen || int64(in.Len()) > maxLen {
		m.refuse(in, fmt.Sprintf("%d..%d bytes", minLen, maxLen))
	}
	return in
}

func (m *machine) contents(in witness.Input) string {
	m.allocate(2 * int64(in.Len()))
	return string(in.Bytes())
}

func (m *machine) drawBytes(f *frame) value {
	in := m.drawSequence(f, f.count(1), f.count(2))
	s := m.newSlice(f.resultType().elem, int64(in.Len()), int64(in.Len()))
	in.Zeros = 0 // they are there already
	m.writeBytes(s.object, 0, m.contents(in))
	return value{ref: s}
}

func (m *machine) drawString(f *frame) value {
	return value{ref: m.contents(m.drawSequence(f, f.count(1), f.count(2)))}
}

func (m *machine) drawHistory(f *frame) value {
	return value{ref: m.contents(m.drawSequence(f, 0, witness.ReplayHistory))}
}

// choose returns the witness's next choice of a kind, or the usual one if none is left.
func (m *machine) choose(kind string, lo, hi, usual int64) int64 {
	if lo > hi {
		m.malformed("there is no %q to choose", kind)
	}
	m.bulk(int64(len(kind)))
	left := m.inputs.choices[kind]
	if len(left) == 0 {
		return usual
	}
	m.inputs.choices[kind] = left[1:]
	if left[0] < lo || left[0] > hi {
		m.stop(Diverged, fmt.Sprintf("the choice of %s is %d, not in %d..%d", kind, left[0], lo, hi))
	}
	m.trace.event(fmt.Sprintf("Go chooses %.100s %d", kind, left[0]))
	return left[0]
}
