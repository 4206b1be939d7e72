package core

// Stages do the work of one call. Each reports whether it went well, and keeps
// the details of a failure to itself.
type Stages interface {
	LookUp() bool
	Validate() bool
	// Weigh checks the call against the tool's profile, and reads the policy.
	Weigh() (Facts, bool)
	// Consult finds out what a person says of this very call.
	Consult() Consent
	RecordIntent(Decision) bool
	// Run runs the tool and truncates its output.
	Run() bool
	RecordResult(Outcome) bool
}

// Consent is a person's answer.
type Consent uint8

// Only Given lets a call run, and it is not the zero value.
const (
	Awaited Consent = iota
	Withheld
	Given
)

// An Outcome is how a call ended.
type Outcome uint8

// The outcomes.
const (
	Refused    Outcome = iota // a stage before the tool said no; the tool did not run
	Failed                    // the tool ran and failed
	Succeeded                 // the tool ran and answered
	IntentLost                // the ledger failed; the tool did not run
	ResultLost                // the ledger failed after the intent was recorded
)

// Handle takes one call through its stages.
func Handle(s Stages) Outcome {
	decision := decide(s)
	if !s.RecordIntent(decision) {
		return IntentLost
	}
	outcome := Refused
	if decision.Allows() {
		outcome = run(s)
	}
	if !s.RecordResult(outcome) {
		return ResultLost
	}
	return outcome
}

func decide(s Stages) Decision {
	if !s.LookUp() || !s.Validate() {
		return Deny
	}
	facts, ok := s.Weigh()
	if !ok {
		return Deny
	}
	if decision := Permit(facts); decision != Ask {
		return decision
	}
	switch s.Consult() {
	case Given:
		return AllowApproved
	case Withheld:
		return Deny
	}
	return Ask
}

func run(s Stages) Outcome {
	if s.Run() {
		return Succeeded
	}
	return Failed
}
