// Package smt writes terms as SMT-LIB 2, in two encodings, and asks a solver about them.
package smt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A Script asks whether one formula can be true.
type Script struct {
	body    string
	vars    []input
	selects []input
}

// An input is how the script names a variable, or a byte and its index.
type input struct {
	term          *term.Term
	symbol, index string
}

// Text returns the script as a standalone file that records the solver's answer.
func (s *Script) Text(answer verdict.Answer) string {
	return "(set-info :status " + string(answer) + ")\n" + s.body
}

// An encoder writes the integer terms of one encoding, given the names of their arguments.
type encoder interface {
	logic(nodes []*term.Term) string
	sort(values term.Interval) string
	// inRange says that symbol, of the sort for values, lies in values; "" if it must.
	inRange(symbol string, values term.Interval) string
	// as writes t in the sort for values.
	as(t *term.Term, values term.Interval) string
	// expression writes an operation on integers, or a comparison.
	expression(t *term.Term) string
}

// names holds the symbol of each term that has been written.
type names map[*term.Term]string

// Encode writes the question whether formula can be true.
func Encode(formula *term.Term, encoding verdict.Encoding) (*Script, error) {
	nodes := term.Postorder(formula)
	w := writer{names: names{}, arrays: map[string]string{}, depths: map[*term.Term]int{}}
	switch encoding {
	case verdict.Integers:
		w.encoder = integers{w.names, map[*term.Term]int{}}
	case verdict.BitVectors:
		if !profileOf(nodes).bounded {
			return nil, errors.New("a length with no bound does not fit a bit-vector")
		}
		w.encoder = vectors{w.names}
	default:
		return nil, fmt.Errorf("unknown encoding %q", encoding)
	}
	fmt.Fprintf(&w.out, "(set-logic %s)\n", w.logic(nodes))
	for _, t := range nodes {
		w.define(t)
	}
	// Solvers take shared terms much faster as lets than as definitions.
	w.out.WriteString("(assert\n")
	for _, bindings := range w.levels {
		w.out.WriteString(" (let (" + strings.Join(bindings, "\n       ") + ")\n")
	}
	conclusion := nary("and", append(w.conjuncts, w.boolean(formula)))
	w.out.WriteString("  " + conclusion + strings.Repeat(")", len(w.levels)) + ")\n(check-sat)\n")
	return &Script{w.out.String(), w.vars, w.selects}, nil
}

type writer struct {
	encoder
	out           strings.Builder
	names         names
	arrays        map[string]string
	vars, selects []input
	depths        map[*term.Term]int
	levels        [][]string // the bindings of each nested let
	conjuncts     []string
}

func (w *writer) define(t *term.Term) {
	switch t.Op {
	case term.Var:
		w.declareVar(t)
	case term.Select:
		w.declareSelect(t)
	default:
		depth := 0
		for _, arg := range t.Args {
			depth = max(depth, w.depths[arg])
		}
		if depth == len(w.levels) {
			w.levels = append(w.levels, nil)
		}
		name := "t" + strconv.Itoa(len(w.names))
		w.levels[depth] = append(w.levels[depth], "("+name+" "+w.operation(t)+")")
		w.names[t], w.depths[t] = name, depth+1
	}
}

func (w *writer) declareVar(t *term.Term) {
	symbol, sort := "v"+strconv.Itoa(len(w.vars)), "Bool"
	if !t.IsBool {
		sort = w.sort(t.Interval)
	}
	fmt.Fprintf(&w.out, "(declare-const %s %s) ; %+q\n", symbol, sort, t.Name)
	if !t.IsBool {
		w.constrain(symbol, t.Interval)
	}
	w.names[t], w.vars = symbol, append(w.vars, input{term: t, symbol: symbol})
}

// declareSelect gives the index a constant of its own, so that a model can be asked for it.
func (w *writer) declareSelect(t *term.Term) {
	var indexes term.Interval
	if t.K != nil {
		indexes = term.Interval{Lo: term.Int(0).K, Hi: t.K}
	}
	if w.arrays[t.Name] == "" {
		w.arrays[t.Name] = "a" + strconv.Itoa(len(w.arrays))
		fmt.Fprintf(&w.out, "(declare-fun %s (%s) %s) ; %+q\n", w.arrays[t.Name], w.sort(indexes), w.sort(t.Interval), t.Name)
	}
	index := "i" + strconv.Itoa(len(w.selects))
	symbol := call(w.arrays[t.Name], index)
	fmt.Fprintf(&w.out, "(declare-const %s %s)\n", index, w.sort(indexes))
	w.constrain(symbol, t.Interval)
	w.conjuncts = append(w.conjuncts, call("=", index, w.as(t.Args[0], indexes)))
	w.names[t], w.selects = symbol, append(w.selects, input{t, symbol, index})
}

func (w *writer) constrain(symbol string, values term.Interval) {
	if constraint := w.inRange(symbol, values); constraint != "" {
		w.out.WriteString(call("assert", constraint) + "\n")
	}
}

func (w *writer) operation(t *term.Term) string {
	switch {
	case t.Op == term.Not:
		return call("not", w.boolean(t.Args[0]))
	case t.Op == term.And:
		return call("and", w.boolean(t.Args[0]), w.boolean(t.Args[1]))
	case t.Op == term.Ite && t.IsBool:
		return call("ite", w.boolean(t.Args[0]), w.boolean(t.Args[1]), w.boolean(t.Args[2]))
	case t.Op == term.Ite:
		return call("ite", w.boolean(t.Args[0]), w.as(t.Args[1], t.Interval), w.as(t.Args[2], t.Interval))
	case t.Op == term.Within:
		return w.as(t.Args[0], t.Interval)
	}
	return w.expression(t)
}

func (w *writer) boolean(t *term.Term) string {
	if t.Op == term.Const {
		return strconv.FormatBool(t == term.True)
	}
	return w.names[t]
}

func call(function string, args ...string) string {
	return "(" + function + " " + strings.Join(args, " ") + ")"
}

// nary applies an associative function to one or more arguments.
func nary(function string, args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	return call(function, args...)
}
