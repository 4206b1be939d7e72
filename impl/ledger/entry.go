package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/canon"
)

// An Entry is a record to be appended. The ledger adds seq, prev and the time.
type Entry struct {
	Run  RunID
	Who  string
	Addr string // a workspace address, or empty
	Kind string

	// Data is anything that encoding/json turns into an object; nil is the empty
	// one. It is recorded in canonical form, with the stand-ins that [JSON] lists.
	// That package writes U+FFFD for invalid UTF-8 in a string: use [Text] to
	// keep such bytes.
	Data any

	// Ignorable allows a Kind that is not known. Such a line is chained, but no
	// fold sees it.
	Ignorable bool
}

// JSON returns any bytes, valid JSON or not, as a canonical value to put in an
// Entry's Data. What has no canonical form becomes an object with one member:
//
//	{"$number":"1.5"}       a number that is not an integer from -2^63 to 2^64-1
//	{"$base64":"/w=="}      a string that is not valid UTF-8
//	{"$json":"..."}         text that is not JSON, or a container that nests too
//	                        deep or has a repeated key or one that is not UTF-8
//	{"$json_base64":"..."}  the same, where that text is not valid UTF-8
func JSON(text []byte) json.RawMessage {
	if !json.Valid(text) {
		return canon.AppendVerbatim(nil, text)
	}
	return canon.Encode(bytes.Clone(text))
}

// Text is a string that is recorded exactly, as {"$base64":"..."} if it is not
// valid UTF-8.
type Text string

// MarshalJSON returns the recorded form.
func (t Text) MarshalJSON() ([]byte, error) { return canon.AppendText(nil, []byte(t)), nil }

// UnmarshalJSON reads either recorded form.
func (t *Text) UnmarshalJSON(data []byte) error {
	if len(data) == 0 || data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var standIn struct {
		Bytes []byte `json:"$base64"`
	}
	err := json.Unmarshal(data, &standIn)
	*t = Text(standIn.Bytes)
	return err
}

var snakeCase = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

// envelopeBytes is more than the keys, numbers, run and prev of any line take.
const envelopeBytes = 256

// prepare turns entries into records that lack only their place in the chain,
// so that nothing can go wrong with them once they share a batch.
func prepare(entries []Entry) ([]*Record, error) {
	records := make([]*Record, len(entries))
	for i, entry := range entries {
		var err error
		if records[i], err = entry.record(); err != nil {
			return nil, err
		}
	}
	return records, nil
}

func (e Entry) record() (*Record, error) {
	refuse := func(problem, recovery string) (*Record, error) {
		return nil, fault.New(fault.InvalidArgs, actionAppend, fmt.Sprintf("kind %.80q: %s", e.Kind, problem), recovery)
	}
	kind, known := knownKinds[e.Kind]
	if !known && (!e.Ignorable || !snakeCase.MatchString(e.Kind)) {
		return refuse("not a known kind", "use a known kind, or a snake_case name with Ignorable set")
	}
	if e.Addr != "" && !isAddress(e.Addr) {
		return refuse(fmt.Sprintf("%.200q is not an address", e.Addr), "leave Addr empty and put the path in Data")
	}
	text, err := json.Marshal(e.Data)
	switch {
	case err != nil:
		return refuse(err.Error(), "give data that encoding/json can write; ledger.JSON takes any bytes")
	case string(text) == "null":
		text = []byte("{}")
	case text[0] != '{':
		return refuse("the data is not an object", "give a struct or a map")
	}
	record := &Record{
		Version: chain.Version, Run: e.Run, Who: strings.ToValidUTF8(e.Who, "\uFFFD"), Addr: e.Addr,
		Kind: e.Kind, Data: canon.Encode(text), Ignorable: e.Ignorable || kind.own,
	}
	const longestEscape = len(`\u0000`)
	if envelopeBytes+len(record.Data)+longestEscape*(len(record.Who)+len(e.Addr)+len(e.Kind)) > MaxLineBytes {
		return refuse(fmt.Sprintf("%d bytes of data do not fit a line of %d", len(record.Data), MaxLineBytes),
			"record a summary or a hash of it")
	}
	return record, nil
}
