// Package fault defines the one error type of the packages under impl.
//
// Test for a kind of failure with errors.Is(err, fault.GateDenied), and get at
// the details with errors.As. The package makes no decision, and has no proof.
package fault

import "strings"

// A Code is the stable name of a kind of failure. It is an error only so that
// it can be the target of errors.Is.
type Code string

// The codes. Their spelling is part of the JSON output and of the ledger.
const (
	InvalidArgs           Code = "E_INVALID_ARGS"
	GateDenied            Code = "E_GATE_DENIED"
	PathNotFound          Code = "E_PATH_NOT_FOUND"
	StorageFatal          Code = "E_STORAGE_FATAL"
	VersionConflict       Code = "E_VERSION_CONFLICT"
	OutsideWriteDomain    Code = "E_OUTSIDE_WRITE_DOMAIN"
	CASCorrupt            Code = "E_CAS_CORRUPT"
	LogVersionUnsupported Code = "E_LOG_VERSION_UNSUPPORTED"
	ToolUnknown           Code = "E_TOOL_UNKNOWN"
	ToolUnavailable       Code = "E_TOOL_UNAVAILABLE"
	ToolOutcomeUnknown    Code = "E_TOOL_OUTCOME_UNKNOWN"
	ApprovalPending       Code = "E_APPROVAL_PENDING"
	ApprovalDenied        Code = "E_APPROVAL_DENIED"
	Timeout               Code = "E_TIMEOUT"
	ConfigInvalid         Code = "E_CONFIG_INVALID"
	ToolFailed            Code = "E_TOOL_FAILED"
	Cancelled             Code = "E_CANCELLED"
	Network               Code = "E_NETWORK"
)

// Error returns the code's spelling.
func (c Code) Error() string { return string(c) }

// An Error says what failed, on what, and what to do next.
type Error struct {
	Code     Code     `json:"code"`
	Action   string   `json:"action"`           // what was being done, such as "read"
	Subject  string   `json:"subject"`          // what it was done to, and what was wrong
	Recovery string   `json:"recovery"`         // what to do next
	Nearby   []string `json:"nearby,omitempty"` // what may have been meant
	Cause    error    `json:"-"`                // for errors.Is; never shown, as it may name a protected path
}

// New returns an Error with no suggestions and no cause.
func New(code Code, action, subject, recovery string) *Error {
	return &Error{Code: code, Action: action, Subject: subject, Recovery: recovery}
}

// Error returns the failure as one message.
func (e *Error) Error() string {
	message := string(e.Code) + ": " + e.Action + ": " + e.Subject
	if e.Recovery != "" {
		message += "; " + e.Recovery
	}
	if len(e.Nearby) > 0 {
		message += " (nearby: " + strings.Join(e.Nearby, ", ") + ")"
	}
	return message
}

// Is reports whether target is this error's Code.
func (e *Error) Is(target error) bool {
	code, ok := target.(Code)
	return ok && code == e.Code
}

// Unwrap returns the cause, if there is one.
func (e *Error) Unwrap() error { return e.Cause }
