package gate

import (
	"io/fs"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// A Rule is a reason for which the gate refuses a path.
type Rule string

// The rules.
const (
	RuleGrammar      Rule = "grammar"          // the path is not an address
	RuleReserved     Rule = "reserved"         // it is in a reserved folder
	RuleConfidential Rule = "confidential"     // the bound closes it
	RuleUnreadable   Rule = "rules_unreadable" // its area's rules are not understood
	RuleOutside      Rule = "outside"          // it is not in the workspace
	RuleUnresolved   Rule = "unresolved"       // where it leads cannot be told
	RuleChanged      Rule = "changed"          // it changed while it was being opened
)

// A Refusal is the cause of each error in which the gate refuses a path; get at
// it with errors.As. It is for the workspace's owner: At may name a protected
// place, which the error's message never does.
type Refusal struct {
	Rule Rule
	At   string // the path that broke the rule, which is the real one after a link
}

// Error returns the rule's name.
func (r Refusal) Error() string { return string(r.Rule) }

// Is makes a refusal match [fs.ErrPermission].
func (r Refusal) Is(target error) bool { return target == fs.ErrPermission }

const action = "check path"

func refuse(code fault.Code, why Refusal, subject, recovery string) error {
	return &fault.Error{Code: code, Action: action, Subject: subject, Recovery: recovery, Cause: why}
}
