package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	"github.com/checkrelay/checkrelay/impl/ledger/internal/canon"
)

// A line is what can be learned from one line's bytes alone. Its slices point
// into those bytes, and hold JSON text.
type line struct {
	chain.Envelope
	raw       []byte
	hash      Hash
	run       RunID
	millis    uint64
	kind      string
	who, addr []byte
	data      []byte
	callID    []byte // id in a tool_called, tool_use_id in a tool_result
	toolName  []byte
	malformed string // why it is not Parsed
}

// scan fills in l from raw, which has no newline.
func (l *line) scan(raw []byte) {
	*l = line{raw: raw, hash: blake3.Sum256(raw)}
	if l.scanCanonical() {
		l.Parsed, l.PrevIsHash, l.Canonical = true, true, true
		return
	}
	*l = line{raw: raw, hash: l.hash}
	l.malformed = l.scanLoose()
	l.Parsed = l.malformed == ""
}

// scanCanonical reads a canonical line in one pass, and reports whether it is one.
func (l *line) scanCanonical() bool {
	raw, at := l.raw, 0
	number := func(key string) (value uint64) {
		value, at = canon.Uint(raw, canon.Literal(raw, at, key))
		return value
	}
	quoted := func(key string) []byte {
		start := canon.Literal(raw, at, key)
		if at = canon.String(raw, start); at == canon.Bad {
			return nil
		}
		return raw[start:at]
	}
	l.Version = number(`{"v":`)
	run := quoted(`,"run":`)
	l.Seq = number(`,"seq":`)
	prev := quoted(`,"prev":`)
	l.millis = number(`,"t":`)
	l.who = quoted(`,"who":`)
	if canon.Literal(raw, at, `,"addr":`) != canon.Bad {
		l.addr = quoted(`,"addr":`)
	}
	kind := quoted(`,"kind":`)
	start := canon.Literal(raw, at, `,"data":`)
	if start == canon.Bad {
		return false
	}
	l.setKind(canon.Unquote(kind))
	end := canon.Object(raw, start, l.noteMember)
	if end == canon.Bad {
		return false
	}
	l.data = raw[start:end]
	l.Ignorable = string(raw[end:]) == `,"ig":true}`
	return (l.Ignorable || string(raw[end:]) == "}") &&
		l.run.UnmarshalText(run[1:len(run)-1]) == nil &&
		l.Prev.UnmarshalText(prev[1:len(prev)-1]) == nil &&
		(l.addr == nil || isAddress(string(canon.Unquote(l.addr))))
}

func isAddress(text string) bool {
	_, err := gate.Parse(text)
	return err == nil
}

func (l *line) setKind(name []byte) {
	known, ok := knownKinds[string(name)]
	if l.kind, l.Known = known.name, ok; !ok {
		l.kind = string(name)
	}
}

// noteMember keeps the members of data that pair calls with results.
func (l *line) noteMember(key, value []byte) {
	switch {
	case value[0] == 'n': // null is as good as missing
	case string(key) == `"name"`:
		l.toolName = value
	case string(key) == `"id"` && l.kind == kindToolCalled, string(key) == `"tool_use_id"` && l.kind == kindToolResult:
		l.callID = value
	}
}

// scanLoose reads the envelope of a line that is not canonical, which may yet be
// ignorable or from a newer program. It returns what is wrong with it, if anything.
func (l *line) scanLoose() (problem string) {
	members, problem := splitObject(l.raw)
	if problem != "" {
		return problem
	}
	var err error
	// A version too large to hold is still a newer one.
	if l.Version, err = strconv.ParseUint(string(members["v"]), 10, 64); errors.Is(err, strconv.ErrRange) {
		l.Version = math.MaxUint64
	} else if err != nil {
		return `"v" is missing or is not a whole number`
	}
	if l.Seq, err = strconv.ParseUint(string(members["seq"]), 10, 64); err != nil {
		return `"seq" is missing or is not a whole number`
	}
	for _, key := range []string{"prev", "kind"} {
		if !isString(members[key]) {
			return fmt.Sprintf("%q is missing or is not a string", key)
		}
	}
	l.PrevIsHash = l.Prev.UnmarshalText(canon.Unquote(members["prev"])) == nil
	l.setKind(canon.Unquote(members["kind"]))
	l.Ignorable = string(members["ig"]) == "true"

	// The rest is not checked in an ignored line: take what there is.
	l.millis, _ = strconv.ParseUint(string(members["t"]), 10, 64)
	_ = l.run.UnmarshalText([]byte(unquoted(members["run"])))
	l.who, l.addr, l.data = members["who"], members["addr"], members["data"]
	return ""
}

// splitObject returns the members of a JSON object, or why raw is not one.
func splitObject(raw []byte) (members map[string]json.RawMessage, problem string) {
	switch {
	case bytes.HasPrefix(raw, []byte("\uFEFF")):
		return nil, "it starts with a byte order mark (BOM)"
	case !utf8.Valid(raw):
		return nil, "it is not UTF-8"
	case bytes.HasSuffix(raw, []byte("\r")):
		return nil, "its line end was turned into CRLF"
	case len(bytes.TrimSpace(raw)) == 0:
		return nil, "it is blank"
	case !json.Valid(raw) || bytes.TrimSpace(raw)[0] != '{':
		return nil, "it is not a JSON object"
	}
	// Decoding into a struct would match keys in any case, and into a map would
	// hide a repeated key.
	decoder := json.NewDecoder(bytes.NewReader(raw))
	members = make(map[string]json.RawMessage)
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // an error here comes back from Decode
		key, _ := token.(string)
		if _, repeated := members[key]; repeated {
			return nil, fmt.Sprintf("it has the key %.80q twice", key)
		}
		var value json.RawMessage
		err = decoder.Decode(&value)
		members[key] = value
	}
	if err != nil {
		return nil, err.Error()
	}
	return members, ""
}

func isString(value []byte) bool { return len(value) > 0 && value[0] == '"' }

// unquoted returns the text of a JSON string, and "" for any other value.
func unquoted(value []byte) string {
	if !isString(value) {
		return ""
	}
	return string(canon.Unquote(value))
}

// record returns an accepted line as a Record that shares its bytes.
func (l *line) record() Record {
	return Record{
		Version: l.Version, Run: l.run, Seq: l.Seq, Prev: l.Prev, Millis: l.millis,
		Who: unquoted(l.who), Addr: unquoted(l.addr), Kind: l.kind, Data: l.data,
		Ignorable: l.Ignorable, Ignored: !l.Known, Raw: l.raw, Hash: l.hash,
	}
}

// trackCall tells calls about an accepted line, if it is a call or a result.
func (l *line) trackCall(calls *chain.Calls) {
	switch l.kind {
	case kindToolCalled:
		calls.Called(Call{Seq: l.Seq, Run: l.run, Who: unquoted(l.who), ID: string(l.callID), Name: string(l.toolName)})
	case kindToolResult:
		calls.Answered(l.Seq, l.run, string(l.callID))
	}
}
