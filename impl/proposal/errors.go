package proposal

import (
	"fmt"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/fault"
)

const (
	actionOffer    = "offer a proposal"
	actionWithdraw = "withdraw a proposal"
	actionDecide   = "decide proposals"
)

func invalid(action, subject, recovery string) error {
	return fault.New(fault.InvalidArgs, action, subject, recovery)
}

// textProblem says why text cannot be part of a card, or returns "".
func textProblem(text string) string {
	switch {
	case len(text) > MaxTextBytes:
		return fmt.Sprintf("has %d bytes, and the limit is %d", len(text), MaxTextBytes)
	case !utf8.ValidString(text):
		return "is not UTF-8"
	}
	return ""
}
