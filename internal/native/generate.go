package native

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/witness"
)

const (
	// maxSlack is how much longer than its minimum a generated sequence gets.
	maxSlack = 1 << 16
	// maxText is the length above which a sequence is a buffer, and is always noise.
	maxText = 512
)

// awkward is the tokens that are tried even if a harness suggests none.
var awkward = []string{
	"a", "b", "A", "0", "9", " ", ".", "/", "\\", "-", "\"", "\n", "\r", "\t",
	"\x00", "\x7f", "\x80", "\xff", "é", "世", "\ufeff", "\U0001F600",
}

// generate runs the harness on the case that the seed stands for.
func generate(h Harness, seed int) *Outcome {
	return rapid.Custom(func(t *rapid.T) *Outcome {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "noise"), uint64(seed)))
		// A case that needs many flags set, or many clear, is rare under a fair coin.
		truth := [...]float64{0.5, 0.5, 0.85, 0.85, 0.15}[rng.IntN(5)]
		return execute(h, &generator{t: t, rng: rng, truth: truth})
	}).Example(seed)
}

// A generator is the source that invents inputs. Rapid's numbers favour small
// magnitudes, so it mixes them with edges, echoes of earlier inputs and uniform noise.
type generator struct {
	t     *rapid.T
	rng   *rand.Rand
	truth float64 // the chance that a bool is true
}

func (g *generator) answer(r *Run, q request) (value, error) {
	switch {
	case q.kind.isSequence():
		return value{data: g.sequence(r, q)}, nil
	case q.kind != boolKind:
		return value{number: g.number(r, q)}, nil
	case g.rng.Float64() < g.truth:
		return value{number: 1}, nil
	}
	return value{}, nil
}

func (g *generator) number(r *Run, q request) uint64 {
	const few = 8
	if q.hi-q.lo < few {
		return g.uniform(q)
	}
	var n uint64
	switch g.rng.IntN(10) {
	case 0:
		n = q.lo
	case 1:
		n = q.hi
	case 2:
		n = pick(g, q.lo+1, q.lo+2, q.hi-1, q.hi-2)
	case 3:
		n = q.simplest() + g.rng.Uint64N(2*few) - few/2
	case 4:
		power := uint64(1) << g.rng.IntN(64)
		n = q.zero() + pick(g, power, power, -power) + g.nudge()
	case 5:
		if earlier, ok := g.earlier(r); ok {
			n = q.zero() + earlier.magnitude() + g.nudge()
			break
		}
		fallthrough
	case 6, 7:
		n = g.fromRapid(q)
	default:
		n = g.uniform(q)
	}
	if q.clamp(n) != n {
		return g.fromRapid(q)
	}
	return n
}

// magnitude is a number in two's complement, or a sequence's length.
func (d draw) magnitude() uint64 {
	if d.kind.isSequence() {
		return uint64(len(d.data))
	}
	return d.number - d.zero()
}

func (g *generator) fromRapid(q request) uint64 {
	if q.kind == signedKind {
		return uint64(rapid.Int64Range(int64(q.lo^signBit), int64(q.hi^signBit)).Draw(g.t, q.name)) ^ signBit
	}
	return rapid.Uint64Range(q.lo, q.hi).Draw(g.t, q.name)
}

func (g *generator) uniform(q request) uint64 {
	if count := q.hi - q.lo + 1; count != 0 {
		return q.lo + g.rng.Uint64N(count)
	}
	return g.rng.Uint64()
}

// nudge returns -1, 0 or 1.
func (g *generator) nudge() uint64 { return pick(g, 0, 0, 1, ^uint64(0)) }

func (g *generator) earlier(r *Run) (draw, bool) {
	if len(r.outcome.draws) == 0 {
		return draw{}, false
	}
	return pick(g, r.outcome.draws...), true
}

func pick[T any](g *generator, options ...T) T { return options[g.rng.IntN(len(options))] }

func (g *generator) sequence(r *Run, q request) string {
	q.hi = min(q.hi, q.lo+maxSlack)
	if q.kind == historyKind {
		q.hi = witness.SearchHistory
	}
	length := int(g.number(r, q))
	noiseInTen := 6
	if q.kind == stringKind || len(r.tokens) > 0 {
		noiseInTen = 1
	}
	if q.kind == historyKind || length > maxText || g.rng.IntN(10) < noiseInTen {
		return g.noise(length)
	}

	var text strings.Builder
	if earlier, ok := g.earlier(r); ok && earlier.kind == q.kind && g.rng.IntN(3) == 0 {
		// Equal inputs, and one that extends another, hardly ever come by chance.
		text.WriteString(earlier.data[:min(len(earlier.data), int(q.hi))])
		length = int(q.clamp(uint64(text.Len() + pick(g, 0, 1, length))))
	}
	tokens := g.alphabet(r.tokens)
	for text.Len() < length {
		token := pick(g, tokens...)
		if text.Len()+len(token) > int(q.hi) && text.Len() >= int(q.lo) {
			break // rather short than ending in half a token
		}
		if token == "" {
			token = g.noise(1)
		}
		text.WriteString(token)
	}
	return text.String()[:min(text.Len(), int(q.hi))]
}

// alphabet returns the tokens for one sequence. It is often only a few, so that
// they repeat and meet. The empty token stands for any byte.
func (g *generator) alphabet(suggested []string) []string {
	if len(suggested) > 0 && g.rng.IntN(3) == 0 {
		return suggested
	}
	tokens := make([]string, 1+g.rng.IntN(6))
	for i := range tokens {
		switch roll := g.rng.IntN(10); {
		case roll < 8 && len(suggested) > 0:
			tokens[i] = pick(g, suggested...)
		case roll < 9:
			tokens[i] = pick(g, awkward...)
		}
	}
	return tokens
}

func (g *generator) noise(length int) string {
	data := make([]byte, 0, length+7)
	for len(data) < length {
		data = binary.LittleEndian.AppendUint64(data, g.rng.Uint64())
	}
	return string(data[:length])
}
