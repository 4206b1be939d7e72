package smt

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/checkrelay/checkrelay/internal/term"
)

// symbols lists what a model consists of: each variable, then each byte's index and value.
func (s *Script) symbols() []string {
	var symbols []string
	for _, v := range s.vars {
		symbols = append(symbols, v.symbol)
	}
	for _, v := range s.selects {
		symbols = append(symbols, v.index, v.symbol)
	}
	return symbols
}

func (s *Script) valueRequest() string {
	if symbols := s.symbols(); len(symbols) > 0 {
		return "(get-value (" + strings.Join(symbols, " ") + "))"
	}
	return ""
}

// binding matches one "(symbol value)" of the reply to get-value.
var binding = regexp.MustCompile(`\((\w+|\(\w+ \w+\))\s+(true|false|\d+|\(-\s+\d+\)|#x[0-9a-f]+|#b[01]+)\)`)

var toGoLiteral = strings.NewReplacer("true", "1", "false", "0", "#", "0", "(", "", ")", "", " ", "", "\n", "")

func (s *Script) parseValues(reply string) (*term.Model, error) {
	values := map[string]*big.Int{}
	for _, match := range binding.FindAllStringSubmatch(reply, -1) {
		values[match[1]], _ = new(big.Int).SetString(toGoLiteral.Replace(match[2]), 0)
	}
	for _, symbol := range s.symbols() {
		if values[symbol] == nil {
			return nil, fmt.Errorf("no value for %s", symbol)
		}
	}
	model := &term.Model{Vars: map[string]*big.Int{}, Bytes: map[string]map[int64]byte{}}
	for _, v := range s.vars {
		value := values[v.symbol]
		// Only a bit-vector with its sign bit set can lie above the variable's interval.
		if v.term.Bounded() && value.Cmp(v.term.Hi) > 0 {
			width, _ := v.term.Width()
			value.Sub(value, term.PowerOfTwo(width))
		}
		model.Vars[v.term.Name] = value
	}
	for _, v := range s.selects {
		if model.Bytes[v.term.Name] == nil {
			model.Bytes[v.term.Name] = map[int64]byte{}
		}
		if index := values[v.index]; index.IsInt64() {
			model.Bytes[v.term.Name][index.Int64()] = byte(values[v.symbol].Int64())
		}
	}
	return model, nil
}
