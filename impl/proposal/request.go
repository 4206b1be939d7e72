package proposal

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// A Request decides several cards of one document as one save.
type Request struct {
	Decisions []Decision `json:"decisions"`
	Doc       string     `json:"doc"`
	// Idem makes the request safe to send again: "idem1-" and 32 hex digits.
	Idem string `json:"idem"`
}

// A Decision is the verdicts on one card. With none, it rejects the card.
type Decision struct {
	Proposal ID        `json:"proposal"`
	Verdicts []Verdict `json:"verdicts"`
}

// An Outcome is what a Request did.
type Outcome struct {
	Doc     string   `json:"doc"`
	Idem    string   `json:"idem"`
	Version *Version `json:"version"` // that was saved; nil if every card was rejected
	Decided []ID     `json:"decided"`
}

// NewIdem returns a fresh value for [Request.Idem].
func NewIdem() string {
	var random [16]byte
	rand.Read(random[:]) // it never returns an error
	return "idem1-" + hex.EncodeToString(random[:])
}

// MaxRequestBytes is the most JSON that ParseRequest takes.
const MaxRequestBytes = 8 << 20

// ParseRequest reads a request's JSON. Unlike encoding/json alone it refuses
// unknown keys, since a misspelt "verdicts" would reject a card for good.
func ParseRequest(text []byte) (Request, error) {
	refuse := func(problem string) (Request, error) {
		return Request{}, invalid(actionDecide, "the request: "+problem,
			`send {"doc": PATH, "decisions": [{"proposal": ID, "verdicts": [{"slice": N, "verdict": "accept"}]}], "idem": "idem1-" + 32 hex digits}`)
	}
	if len(text) > MaxRequestBytes {
		return refuse(fmt.Sprintf("it is over the limit of %d MiB", MaxRequestBytes>>20))
	}
	if !utf8.Valid(text) {
		return refuse("it is not UTF-8")
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var request Request
	if err := decoder.Decode(&request); err != nil {
		return refuse(decodingProblem(err))
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return refuse("more text follows it")
	}
	return request, nil
}

// decodingProblem words a decoding error in terms of the JSON, not of Go.
func decodingProblem(err error) string {
	if badID, ok := errors.AsType[*fault.Error](err); ok {
		return badID.Subject + " is not a whole id of 64 lower-case hex digits"
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%s cannot be a JSON %.80s", cmp.Or(mistyped.Field, "it"), mistyped.Value)
	}
	return fmt.Sprintf("%.300s", err)
}

var idemPattern = regexp.MustCompile(`^idem1-[0-9a-fA-F]{32}$`)

// normalized checks the request's shape, and returns it as it is recorded.
func (r Request) normalized() (Request, error) {
	if !idemPattern.MatchString(r.Idem) {
		return r, invalid(actionDecide, fmt.Sprintf("%.60q is not an idem", r.Idem), `give "idem1-" and 32 hex digits, new for each request`)
	}
	if len(r.Decisions) == 0 || r.Doc == "" {
		return r, invalid(actionDecide, "the request names no document or no card", `give "doc" and at least one of "decisions"`)
	}
	r.Idem, r.Decisions = strings.ToLower(r.Idem), slices.Clone(r.Decisions)
	for i := range r.Decisions {
		if r.Decisions[i].Verdicts == nil {
			r.Decisions[i].Verdicts = []Verdict{}
		}
	}
	return r, nil
}

func (r Request) equal(other Request) bool {
	sameVerdict := func(a, b Verdict) bool {
		return a.Slice == b.Slice && a.Amend == b.Amend && (!a.Amend || a.Text == b.Text)
	}
	return r.Doc == other.Doc && slices.EqualFunc(r.Decisions, other.Decisions, func(a, b Decision) bool {
		return a.Proposal == b.Proposal && slices.EqualFunc(a.Verdicts, b.Verdicts, sameVerdict)
	})
}
