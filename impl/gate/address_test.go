package gate_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFault(t testing.TB, err error, code fault.Code, mention string) {
	t.Helper()
	if !errors.Is(err, code) || !strings.Contains(err.Error(), mention) {
		t.Errorf("got the error %v, want %s with %q", err, code, mention)
	}
}

func TestParseNamesTheRule(t *testing.T) {
	for text, rule := range map[string]string{
		"": "is empty", "/a": "absolute", "a\xff": "not UTF-8", "\xed\xa0\x80": "not UTF-8", `a\b`: "backslash", "c:x": "colon",
		"a\x7f": "control", "a\u0085b": "control", "a//b": "empty segment", "a/": "empty segment",
		"a/../b": `".."`, ".": `"."`, "a./b": "ends in a dot", "a /b": "white space", "a\u3000": "white space",
	} {
		_, err := gate.Parse(text)
		wantFault(t, err, fault.InvalidArgs, rule)
	}
	for _, text := range []string{"..notes", " a", "a\u202fb", "語/é", "\ufffd", "a.git/.gitignore", ".\u017fprawling"} {
		if addr, err := gate.Parse(text); err != nil || addr.String() != text || gate.IsReserved(text) {
			t.Errorf("Parse(%q) = %q, %v; reserved: %v", text, addr, err, gate.IsReserved(text))
		}
	}
}

func TestEveryCharacterAgainstUnicode(t *testing.T) {
	for r := range rune(unicode.MaxRune + 1) {
		inside := !unicode.IsControl(r) && r != '\\' && r != ':'
		atEnd := inside && !unicode.IsSpace(r) && r != '.' && r != '/'
		if _, err := gate.Parse("a" + string(r) + "a"); (err == nil) != inside {
			t.Fatalf("%U inside a name: %v", r, err)
		}
		if _, err := gate.Parse("a" + string(r)); (err == nil) != atEnd {
			t.Fatalf("%U at the end of a name: %v", r, err)
		}
	}
}

func TestAddressVectors(t *testing.T) {
	vectors, err := os.ReadFile(testenv.Data(t, "sprawling/address.jsonl"))
	must(t, err)
	count := 0
	for line := range bytes.Lines(vectors) {
		var vector struct{ Address, Verdict string }
		must(t, json.Unmarshal(line, &vector))
		if _, err := gate.Parse(vector.Address); (err == nil) != (vector.Verdict == "accepted") {
			t.Errorf("%q should be %s: %v", vector.Address, vector.Verdict, err)
		}
		count++
	}
	if count != 25 {
		t.Errorf("read %d vectors, want 25", count)
	}
}
