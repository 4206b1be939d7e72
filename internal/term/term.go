// Package term builds the formulas that describe a harness, as one shared graph.
//
// Integers are mathematical: Go's wrap-around is the explicit [Wrap]. Every integer
// term carries an interval, which lets the constructors fold comparisons and drop
// wrapping that cannot happen, and lets a printer pick the narrowest bit-vector.
//
// Every term is a total function of the variables. A few are only meaningful under a
// condition that the program has already tested: a [Within], or a division by a
// divisor that is not zero. Where that condition fails, their value and their
// interval mean nothing, and the caller must select them only under it.
package term

import (
	"encoding/binary"
	"math/big"
)

// An Op is a term's operation.
type Op uint8

// The operations on integers, and then on booleans.
const (
	Const  Op = iota // K; a boolean is 0 or 1
	Var              // an input called Name
	Select           // the byte at Args[0] of the input called Name, which has at most K bytes (nil: any number)
	Sum              // K plus each of Coefs times each of Args
	Mul
	Quo // rounds toward zero
	Rem // has the sign of the dividend
	Shl // the count is between 0 and 64
	Shr // rounds down
	BitAnd
	BitOr
	BitXor
	Wrap   // Args[0] moved into the term's interval, whose size is a power of two
	Within // Args[0], which is known to lie in the term's interval
	Ite    // Args[1] if Args[0], else Args[2]; also on booleans

	Not
	And
	AtMost // Args[0] <= K
	Equal  // Args[0] == K
)

// A Term is an immutable node of the graph. Compare terms with [Same].
type Term struct {
	ID     int // in order of creation, from 1; 0 for a constant
	Op     Op
	IsBool bool
	Args   []*Term
	Coefs  []*big.Int
	K      *big.Int
	Name   string
	Interval

	// enumerated marks a constant, or an Ite that selects among constants.
	enumerated bool
}

// The boolean constants.
var (
	True  = &Term{Op: Const, IsBool: true, K: one, Interval: Interval{one, one}}
	False = &Term{Op: Const, IsBool: true, K: zero, Interval: Interval{zero, zero}}
)

var (
	zero     = big.NewInt(0)
	one      = big.NewInt(1)
	minusOne = big.NewInt(-1)

	smallInts = func() (terms [1024]*Term) {
		for i := range terms {
			terms[i] = Big(big.NewInt(int64(i)))
		}
		return terms
	}()
)

// Bool returns a boolean constant.
func Bool(v bool) *Term {
	if v {
		return True
	}
	return False
}

// Int returns an integer constant.
func Int(v int64) *Term {
	if v >= 0 && v < int64(len(smallInts)) {
		return smallInts[v]
	}
	return Big(big.NewInt(v))
}

// Big returns an integer constant. The caller must not change v afterwards.
// Constants stay out of the graph, so that concrete execution leaves nothing behind.
func Big(v *big.Int) *Term {
	return &Term{Op: Const, K: v, Interval: Interval{v, v}, enumerated: true}
}

// Same reports whether two terms of one sort are the same node or the same constant.
func Same(x, y *Term) bool {
	return x == y || x.Op == Const && y.Op == Const && x.K.Cmp(y.K) == 0
}

// Int64 returns the value of a constant that fits.
func (t *Term) Int64() (int64, bool) {
	if t.Op != Const || !t.K.IsInt64() {
		return 0, false
	}
	return t.K.Int64(), true
}

// A Graph makes terms, and makes equal ones only once. The zero Graph is empty.
type Graph struct {
	nodes    map[string]*Term
	compared map[comparison]*Term
	key      []byte
}

// Size returns the number of terms made so far.
func (g *Graph) Size() int { return len(g.nodes) }

// Var returns the integer input with the given name, which lies in bounds.
func (g *Graph) Var(name string, bounds Interval) *Term {
	return g.integer(Term{Op: Var, Name: name, Interval: bounds})
}

// BoolVar returns the boolean input with the given name.
func (g *Graph) BoolVar(name string) *Term { return g.boolean(Term{Op: Var, Name: name}) }

// Select returns one byte of the input with the given name, which has at most size
// bytes, or any number if size is nil. It is meaningful only inside that size.
func (g *Graph) Select(name string, size *big.Int, index *Term) *Term {
	return g.integer(Term{Op: Select, Name: name, K: size, Args: []*Term{index}, Interval: Bits(8, false)})
}

func (g *Graph) boolean(t Term) *Term {
	t.IsBool, t.Interval = true, Interval{zero, one}
	return g.intern(t)
}

func (g *Graph) integer(t Term) *Term {
	if t.Bounded() && t.Lo.Cmp(t.Hi) >= 0 {
		return Big(t.Lo)
	}
	return g.intern(t)
}

func (g *Graph) intern(t Term) *Term {
	key := append(g.key[:0], byte(t.Op), byte(len(t.Args)))
	for _, arg := range t.Args {
		key = binary.AppendUvarint(key, uint64(arg.ID))
		if arg.Op == Const {
			key = appendNumber(key, arg.K)
		}
	}
	for _, coef := range t.Coefs {
		key = appendNumber(key, coef)
	}
	key = appendNumber(key, t.K)
	if t.Op == Wrap || t.Op == Within {
		key = appendNumber(appendNumber(key, t.Lo), t.Hi)
	}
	g.key = append(key, t.Name...)
	if existing := g.nodes[string(g.key)]; existing != nil {
		return existing
	}
	if g.nodes == nil {
		g.nodes = map[string]*Term{}
	}
	node := t
	node.ID = len(g.nodes) + 1
	g.nodes[string(g.key)] = &node
	return &node
}

func appendNumber(key []byte, n *big.Int) []byte {
	switch {
	case n == nil:
		return append(key, 0)
	case n.IsInt64():
		return binary.AppendVarint(append(key, 1), n.Int64())
	}
	return append(n.Append(append(key, 2), 16), ';')
}

// Postorder returns the terms other than constants that root is made of, each once
// and after its arguments.
func Postorder(root *Term) []*Term {
	var order []*Term
	seen := map[*Term]bool{}
	var visit func(t *Term)
	visit = func(t *Term) {
		if t.Op == Const || seen[t] {
			return
		}
		seen[t] = true
		for _, arg := range t.Args {
			visit(arg)
		}
		order = append(order, t)
	}
	visit(root)
	return order
}
