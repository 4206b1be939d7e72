package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

// reencode decodes a line with encoding/json and writes it by the format's
// rules. It shares no code with the scanner or the encoder.
func reencode(raw []byte) (text string, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var members map[string]any
	if decoder.Decode(&members) != nil {
		return "", false
	}
	unsigned := func(v any) bool { n, ok := v.(json.Number); return ok && n[0] != '-' }
	matches := func(pattern *regexp.Regexp) func(any) bool {
		return func(v any) bool { s, ok := v.(string); return ok && pattern.MatchString(s) }
	}
	isText := func(v any) bool { _, ok := v.(string); return ok }
	var parts []string
	for _, field := range []struct {
		key   string
		valid func(any) bool
	}{
		{"v", unsigned}, {"run", matches(uuidPattern)}, {"seq", unsigned}, {"prev", matches(hashPattern)}, {"t", unsigned}, {"who", isText},
		{"addr", func(v any) bool { return isText(v) && isAddress(v.(string)) }}, {"kind", isText},
		{"data", func(v any) bool { _, ok := v.(map[string]any); return ok }}, {"ig", func(v any) bool { return v == true }},
	} {
		value, present := members[field.key]
		if !present && (field.key == "addr" || field.key == "ig") {
			continue
		}
		if !field.valid(value) {
			return "", false
		}
		parts = append(parts, `"`+field.key+`":`+spell(value, 1))
	}
	text = "{" + strings.Join(parts, ",") + "}"
	return text, !strings.Contains(text, unspellable)
}

var (
	uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
	escaper     = func() *strings.Replacer {
		pairs := []string{`"`, `\"`, `\`, `\\`, "\b", `\b`, "\t", `\t`, "\n", `\n`, "\f", `\f`, "\r", `\r`}
		for r := range rune(0x20) {
			pairs = append(pairs, string(r), fmt.Sprintf(`\u%04x`, r))
		}
		return strings.NewReplacer(pairs...)
	}()
)

// unspellable, which no spelling holds, marks a value that has none.
const unspellable = "\x00"

func spell(value any, depth int) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(value)
	case string:
		return `"` + escaper.Replace(value) + `"`
	case json.Number:
		if n, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			return fmt.Sprint(n)
		}
		if n, err := strconv.ParseUint(string(value), 10, 64); err == nil {
			return fmt.Sprint(n)
		}
	case []any:
		for _, element := range value {
			parts = append(parts, spell(element, depth+1))
		}
		if depth <= 126 {
			return "[" + strings.Join(parts, ",") + "]"
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, spell(key, depth)+":"+spell(value[key], depth+1))
		}
		if depth <= 126 {
			return "{" + strings.Join(parts, ",") + "}"
		}
	}
	return unspellable
}

func checkScanner(t rapid.TB, raw []byte) {
	var l line
	l.scan(raw)
	again, ok := reencode(raw)
	if want := ok && again == string(raw); l.Canonical != want {
		t.Fatalf("the scanner says canonical is %v of\n%q\nwhich encodes again as\n%q", l.Canonical, raw, again)
	}
	if !l.Canonical {
		return
	}
	if record := l.record(); !bytes.Equal(record.appendLine(nil), raw) {
		t.Fatalf("read %q and wrote %q", raw, record.appendLine(nil))
	}
	loose := line{raw: raw}
	loose.Parsed = loose.scanLoose() == ""
	if loose.Canonical = true; loose.Envelope != l.Envelope {
		t.Fatalf("the two scanners find %+v and %+v in %q", l.Envelope, loose.Envelope, raw)
	}
}

// checkRecordable checks that any bytes make a canonical line, and that those
// which were canonical are not touched.
func checkRecordable(t rapid.TB, text []byte) {
	record, err := Entry{Kind: "run_started", Data: map[string]json.RawMessage{"x": JSON(text)}}.record()
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	raw := record.appendLine(nil)
	if again, ok := reencode(raw); !ok || again != string(raw) {
		t.Fatalf("%q was recorded as %q", text, raw)
	}
	asGiven := lineWith(string(text))
	if again, ok := reencode(asGiven); ok && json.Valid(text) && again == string(asGiven) && string(record.Data) != `{"x":`+string(text)+`}` {
		t.Fatalf("the canonical %q became %q", text, record.Data)
	}
}

func lineWith(value string) []byte {
	return []byte(strings.TrimSuffix(chained(edited(`"kind"`, `"addr":"a/é","kind"`, "{}", `{"x":`+value+`}`)), "\n"))
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

var (
	stringSamples = []string{
		`""`, `"a"`, `"b"`, `"aa"`, `"a!"`, `"\""`, `"#"`, `"\\"`, `"\n"`, `"\/"`, `"\u000a"`, `"\u001f"`, `"\u001F"`, `"\u0000"`, `"\u0041"`,
		`"é<"`, "\"\u2028\x7f\"", "\"\uffff\"", "\"\ufffd\"", `"😀"`, `"\ud83d\ude00"`, `"\ud83d"`, "\"\xff\"", "\"\xed\xa0\x80\"", "\"\t\"",
	}
	valueSamples = append([]string{
		"0", "-0", "-1", "01", "1.0", "1e2", "-", "18446744073709551615", "18446744073709551616", "-9223372036854775808",
		"-9223372036854775809", "true", "false", "null", "nul", "{}", "[]", "[ ]", "[1,]", nested(125, ""), nested(126, ""), nested(125, "1.5"),
	}, stringSamples...)
)

func drawValue(t *rapid.T, depth int) string {
	var parts []string
	switch shape := rapid.IntRange(0, depth).Draw(t, "shape"); shape {
	case 0:
		return rapid.SampledFrom(valueSamples).Draw(t, "value")
	case 1:
		for range rapid.IntRange(1, 3).Draw(t, "members") {
			parts = append(parts, rapid.SampledFrom(stringSamples).Draw(t, "key")+":"+drawValue(t, depth-1))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + drawValue(t, depth-1) + "," + drawValue(t, depth-1) + "]"
}

func TestScannerAgreesWithReencoding(t *testing.T) {
	for _, a := range stringSamples {
		for _, b := range stringSamples {
			checkScanner(t, lineWith("{"+a+":1,"+b+":2}"))
		}
	}
	testenv.Property(t, 500, func(t *rapid.T) {
		value := drawValue(t, 3)
		checkScanner(t, lineWith(value))
		checkRecordable(t, []byte(value))

		raw := lineWith(string(JSON([]byte(value))))
		checkScanner(t, raw)
		at := rapid.IntRange(0, len(raw)-1).Draw(t, "at")
		checkScanner(t, raw[:at])
		raw[at] = rapid.Byte().Draw(t, "byte")
		checkScanner(t, raw)
	})
}

func FuzzLine(f *testing.F) {
	for _, value := range valueSamples {
		f.Add(lineWith(`{"a":` + value + `,"b":[]}`))
	}
	f.Fuzz(func(t *testing.T, raw []byte) { checkScanner(t, raw) })
}

func FuzzJSON(f *testing.F) {
	for _, value := range valueSamples {
		f.Add([]byte(value))
		f.Add([]byte(`{"b":[],` + value + `:` + value + `}`))
	}
	f.Fuzz(func(t *testing.T, text []byte) { checkRecordable(t, text) })
}

func TestRecordedForms(t *testing.T) {
	for text, want := range map[string]string{
		` { "b" : [ 1 , true ] , "a" : null } `: `{"a":null,"b":[1,true]}`,
		`"\u003c\u2028\/\u000A\ud83d\ude00"`:    "\"<\u2028/\\n😀\"",
		`[1.50,-0,1e400,18446744073709551616]`:  `[{"$number":"1.50"},{"$number":"-0"},{"$number":"1e400"},{"$number":"18446744073709551616"}]`,
		"\"a\xff\"":                             `{"$base64":"Yf8="}`,
		`"\ud800"`:                              `{"$base64":"7aCA"}`,
		`[{"a":1,"\u0061":2}]`:                  `[{"$json":"{\"a\":1,\"\\u0061\":2}"}]`,
		"{\"\xff\":1}":                          `{"$json_base64":"eyL/IjoxfQ=="}`,
		`{"a":`:                                 `{"$json":"{\"a\":"}`,
		``:                                      `{"$json":""}`,
		nested(126, "1"):                        nested(126, "1"),
		nested(128, "1"):                        nested(125, `{"$json":"[[[1]]]"}`),
		nested(126, "1.5"):                      nested(125, `{"$json":"[1.5]"}`),
	} {
		if got := string(JSON([]byte(text))); got != want {
			t.Errorf("%q is recorded as %s, want %s", text, got, want)
		}
	}
	for _, text := range []Text{"plain\n", "a\xff"} {
		var again Text
		if check(t, json.Unmarshal(must(json.Marshal(text)), &again)); again != text {
			t.Errorf("%q came back as %q", text, again)
		}
	}
}
