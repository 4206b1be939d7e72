package gate

import (
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	model "github.com/checkrelay/checkrelay/model/gate"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveGrammar shows that Parse accepts exactly the model's addresses, and changes none.
func ProveGrammar(p *prove.P) {
	suggestNames(p)
	text := p.String("text", 0, maxName)
	addr, err := gate.Parse(text)

	p.Assert("grammar_agrees_with_model", (err == nil) == model.Parses(text))
	if err != nil {
		p.Assert("refusal_is_invalid_args", hasCode(err, fault.InvalidArgs) && addr == gate.Address{})
		return
	}
	p.Assert("not_normalised", addr.String() == text)
	area := addr.Area()
	p.Assert("area_is_first_segment", strings.HasPrefix(text+"/", area+"/") && !strings.Contains(area, "/"))
	p.Cover("longest_accepted", len(text) == maxName)
}

// ProveReserved shows that IsReserved agrees with the model on any bytes.
func ProveReserved(p *prove.P) {
	suggestNames(p)
	text := p.String("text", 0, maxName)
	reserved := gate.IsReserved(text)

	p.Assert("reserved_agrees_with_model", reserved == model.Reserved(text))
	p.Cover("reserved_below_the_top", reserved && text[0] == 'a')
}
