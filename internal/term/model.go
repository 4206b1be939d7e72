package term

import "math/big"

// A Model gives values to the inputs. Those that it leaves out are false, or as
// near to zero as their interval allows.
type Model struct {
	Vars  map[string]*big.Int       // booleans are 0 or 1
	Bytes map[string]map[int64]byte // by name and then by index

	values map[*Term]*big.Int
}

// Holds reports whether a boolean term is true under the model.
func (m *Model) Holds(t *Term) bool { return m.Value(t).Sign() != 0 }

// Value returns a term's value under the model, which must not change afterwards.
func (m *Model) Value(t *Term) *big.Int {
	if t.Op == Const {
		return t.K
	}
	if m.values == nil {
		m.values = map[*Term]*big.Int{}
	}
	value := m.values[t]
	if value == nil {
		value = m.evaluate(t)
		m.values[t] = value
	}
	return value
}

func (m *Model) evaluate(t *Term) *big.Int {
	switch t.Op {
	case Var:
		if value := m.Vars[t.Name]; value != nil {
			return value
		}
		if !t.Bounded() {
			return zero
		}
		return larger(t.Lo, smaller(zero, t.Hi))
	case Select:
		if index := m.Value(t.Args[0]); index.IsInt64() {
			return Int(int64(m.Bytes[t.Name][index.Int64()])).K
		}
		return zero
	case Sum:
		total := new(big.Int).Set(t.K)
		for i, addend := range t.Args {
			total.Add(total, mul(t.Coefs[i], m.Value(addend)))
		}
		return total
	case Wrap:
		return t.wrap(m.Value(t.Args[0]))
	case Within:
		return m.Value(t.Args[0])
	case Ite:
		if m.Holds(t.Args[0]) {
			return m.Value(t.Args[1])
		}
		return m.Value(t.Args[2])
	case Not:
		return Bool(!m.Holds(t.Args[0])).K
	case And:
		return Bool(m.Holds(t.Args[0]) && m.Holds(t.Args[1])).K
	case AtMost:
		return Bool(m.Value(t.Args[0]).Cmp(t.K) <= 0).K
	case Equal:
		return Bool(m.Value(t.Args[0]).Cmp(t.K) == 0).K
	}
	return apply(t.Op, m.Value(t.Args[0]), m.Value(t.Args[1]))
}
