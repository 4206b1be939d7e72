package native

import (
	"fmt"
	"strconv"

	"github.com/checkrelay/checkrelay/internal/witness"
)

// Replay runs the harness on a decoded witness.
//
// Compiled code makes its own choices. So a witness that depends on any is run
// several times, in the hope that a map's order falls as it needs, and the
// outcome is the first that violates something, or else the last.
func Replay(h Harness, w *witness.Witness) *Outcome {
	const triesWithChoices = 200
	inputs := make(map[string]witness.Input, len(w.Inputs))
	for _, in := range w.Inputs {
		inputs[in.Name] = in
	}
	for try := 1; ; try++ {
		outcome := execute(h, saved{inputs, numbering{}})
		if len(outcome.Violated) > 0 || len(w.Choices) == 0 || try == triesWithChoices {
			return outcome
		}
	}
}

// saved is the source that reads a witness.
type saved struct {
	inputs map[string]witness.Input
	names  numbering
}

func (s saved) answer(_ *Run, q request) (value, error) {
	name := s.names.next(q.name)
	in, ok := s.inputs[name]
	if !ok {
		return value{}, fmt.Errorf("the witness has no input %q", name)
	}
	v, ok := fit(in, q)
	if !ok {
		return value{}, fmt.Errorf("input %q cannot be %s", name, in.Value())
	}
	return v, nil
}

// fit returns the input's value, if it is of the requested type and in range.
func fit(in witness.Input, q request) (v value, ok bool) {
	switch q.kind {
	case boolKind:
		if in.Bool != nil && *in.Bool {
			v.number = 1
		}
		return v, in.Bool != nil
	case signedKind:
		n, err := strconv.ParseInt(in.Int, 10, 64)
		v.number = uint64(n) ^ signBit
		return v, err == nil && q.clamp(v.number) == v.number
	case unsignedKind:
		n, err := strconv.ParseUint(in.Int, 10, 64)
		return value{number: n}, err == nil && q.clamp(n) == n
	case historyKind:
		q.hi = witness.ReplayHistory
	}
	if in.Hex == nil || q.clamp(uint64(in.Len())) != uint64(in.Len()) {
		return v, false
	}
	return value{data: string(in.Bytes())}, true
}
