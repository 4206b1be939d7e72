package gate

import (
	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveJudge shows that Judge lets through exactly what is open and not reserved.
func ProveJudge(p *prove.P) {
	suggestNames(p)
	addr := drawAddress(p, maxName)
	text := addr.String()
	rules, disk := drawRules(p, text), new(untouchedDisk)
	judged, err := gate.New("", rules.bound, disk).Judge(addr)

	p.Assert("judge_agrees_with_model", refusalOf(err) == worldOf("", rules.model, nil).Judge(text))
	p.Assert("judge_touches_no_disk", !disk.touched)
	if err == nil {
		p.Assert("judge_returns_its_address", judged == addr)
		p.Assert("judged_is_open_and_not_reserved", rules.ofWritten == gate.Open && !gate.IsReserved(text))
	} else {
		p.Assert("refused_gives_no_address", judged == gate.Address{})
	}
	if gate.IsReserved(text) {
		p.Assert("reserved_refused_without_asking", hasCode(err, fault.GateDenied) && rules.questions == 0)
	} else {
		p.Assert("bound_asked_once_about_the_address", rules.questions == 1 && rules.lastAsked == text)
	}
}

// ProveAdmit shows that Admit is the grammar, then the reserved test, then the bound.
func ProveAdmit(p *prove.P) {
	suggestNames(p)
	asked := p.String("asked", 0, maxName)
	rules, disk := drawRules(p, asked), new(untouchedDisk)
	addr, err := gate.New("", rules.bound, disk).Admit(asked)
	parsed, reserved := parses(asked), gate.IsReserved(asked)

	p.Assert("admit_agrees_with_model", refusalOf(err) == worldOf("", rules.model, nil).Admit(asked))
	p.Assert("admit_touches_no_disk", !disk.touched)
	if err == nil {
		p.Assert("admitted_parses_is_open_and_not_reserved",
			addr.String() == asked && parsed && !reserved && rules.ofWritten == gate.Open)
	} else {
		p.Assert("refused_gives_no_address", addr == gate.Address{})
	}
	switch {
	case !parsed:
		p.Assert("unparsed_is_invalid_args", hasCode(err, fault.InvalidArgs) && rules.questions == 0)
	case reserved:
		p.Assert("reserved_refused_without_asking", hasCode(err, fault.GateDenied) && rules.questions == 0)
	default:
		p.Assert("bound_asked_once_about_the_address", rules.questions == 1 && rules.lastAsked == asked)
	}
}
