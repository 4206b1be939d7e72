// Package pipeline states what must hold of the tool pipeline's core.
package pipeline

import (
	"github.com/checkrelay/checkrelay/impl/tool/core"
	model "github.com/checkrelay/checkrelay/model/pipeline"
	"github.com/checkrelay/checkrelay/prove"
)

// drawCall returns any facts, with any risk of up to 12 bytes, known or not.
func drawCall(p *prove.P) (core.Facts, model.Call) {
	p.Suggest("read", "write", "execute", "network")
	c := model.Call{Risk: p.String("risk", 0, 12), Denied: p.Bool("denied"), Trusted: p.Bool("trusted"), AlwaysAsk: p.Bool("always_ask")}
	return core.Facts{Risk: core.Risk(c.Risk), Denied: c.Denied, Trusted: c.Trusted, AlwaysAsk: c.AlwaysAsk}, c
}

// ProvePermit compares the decision with the model's.
func ProvePermit(p *prove.P) {
	facts, call := drawCall(p)
	decision := core.Permit(facts)
	known := call.Risk == "read" || call.Risk == "write" || call.Risk == "execute" || call.Risk == "network"

	p.Assert("unknown_risk_denied", known || decision == core.Deny)
	p.Assert("deny_beats_trust", !call.Denied || decision == core.Deny)
	p.Assert("agrees_with_model", (decision == core.Deny) == call.Forbidden() &&
		(decision == core.Ask) == call.Asks() && decision.Allows() == call.Free())
	p.Assert("source_is_true", decision != core.AllowApproved &&
		(decision != core.AllowReadOnly || call.Risk == "read") && (decision != core.AllowTrusted || call.Trusted))
	p.Cover("trusted_network", call.Risk == "network" && decision.Allows())
}

// stages gives each stage an outcome that was drawn beforehand, and keeps track
// of what has happened so far.
type stages struct {
	p     *prove.P
	facts core.Facts
	call  model.Call

	exists, valid, fits, intentLands, works, resultLands bool
	consent                                              core.Consent

	lookedUp, validated, weighed bool
	consults, intents, runs      int
	results                      int
	decision                     core.Decision
	recorded                     core.Outcome
}

func (s *stages) admitted() bool { return s.exists && s.valid && s.fits }

func (s *stages) LookUp() bool {
	s.lookedUp = true
	return s.exists
}

func (s *stages) Validate() bool {
	s.p.Assert("stages_in_order", s.lookedUp && s.exists)
	s.validated = true
	return s.valid
}

func (s *stages) Weigh() (core.Facts, bool) {
	s.p.Assert("stages_in_order", s.validated && s.valid)
	s.weighed = true
	return s.facts, s.fits
}

func (s *stages) Consult() core.Consent {
	s.p.Assert("asks_only_when_needed", s.weighed && s.admitted() && s.call.Asks() && s.consults == 0)
	s.consults++
	return s.consent
}

func (s *stages) RecordIntent(decision core.Decision) bool {
	s.intents, s.decision = s.intents+1, decision
	return s.intentLands
}

func (s *stages) Run() bool {
	approved := s.consults > 0 && s.consent == core.Given
	s.p.Assert("runs_only_when_valid", s.lookedUp && s.validated && s.exists && s.valid)
	s.p.Assert("runs_only_when_permitted", s.weighed && s.fits && s.call.MayRun(approved))
	s.p.Assert("ask_runs_only_when_approved", !s.call.Asks() || approved)
	s.p.Assert("runs_only_after_intent", s.intents == 1 && s.intentLands && s.decision.Allows() && s.results == 0)
	s.runs++
	return s.works
}

func (s *stages) RecordResult(outcome core.Outcome) bool {
	s.p.Assert("stages_in_order", s.intents == 1)
	s.results, s.recorded = s.results+1, outcome
	return s.resultLands
}

// ProveHandle takes a call through the real sequence, for any outcome of each stage.
func ProveHandle(p *prove.P) {
	s := &stages{p: p, exists: !p.Bool("tool_unknown"), valid: !p.Bool("arguments_bad"), fits: !p.Bool("profile_breached"),
		intentLands: !p.Bool("intent_lost"), works: !p.Bool("tool_fails"), resultLands: !p.Bool("result_lost"),
		consent: core.Consent(prove.Any[uint8](p, "consent"))}
	s.facts, s.call = drawCall(p)

	outcome := core.Handle(s)

	due := s.admitted() && s.call.MayRun(s.consent == core.Given) && s.intentLands
	p.Assert("runs_once_if_due", due && s.runs == 1 || !due && s.runs == 0)
	p.Assert("one_intent_record", s.intents == 1)
	p.Assert("one_result_record", s.intentLands && s.results == 1 || !s.intentLands && s.results == 0)
	p.Assert("approval_recorded_truly", (s.decision == core.AllowApproved) == (s.consults == 1 && s.consent == core.Given))

	truth := core.Refused
	if s.runs > 0 {
		if truth = core.Failed; s.works {
			truth = core.Succeeded
		}
	}
	p.Assert("result_recorded_truly", s.results == 0 || s.recorded == truth)
	switch {
	case !s.intentLands:
		truth = core.IntentLost
	case !s.resultLands:
		truth = core.ResultLost
	}
	p.Assert("answer_is_true", outcome == truth)
	p.Cover("approved_call_succeeds", s.decision == core.AllowApproved && outcome == core.Succeeded)
	p.Cover("refusal_recorded", outcome == core.Refused && s.results == 1)
}
