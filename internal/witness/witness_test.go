package witness

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRoundTrip(t *testing.T) {
	buffer := append([]byte{1, 0, 2}, make([]byte, 100)...)
	want := &Witness{
		Format: Format, Package: "m", Harness: "ProveX", Obligation: "größe",
		Inputs: []Input{
			{Name: "b", Bool: new(false)}, {Name: "n", Int: "-9223372036854775808"}, {Name: "n#2", Int: "18446744073709551615"},
			BytesInput("empty", nil), BytesInput("buffer", buffer),
		},
		Choices: []Choice{{Kind: Capacity, Where: "m/a.go:1", Value: 8}},
	}
	clean := string(Encode(want))
	for _, file := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\n" + clean + "\n\n"} {
		got, err := Decode([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	if in := want.Inputs[4]; *in.Hex != "010002" || !bytes.Equal(in.Bytes(), buffer) {
		t.Errorf("the buffer is saved as %s and %d zeros", *in.Hex, in.Zeros)
	}
}

func TestDecodeRefuses(t *testing.T) {
	with := func(inputs string) string { return `{"format": 1, "harness": "P", "inputs": [` + inputs + `]}` }
	for file, cause := range map[string]string{
		"":                               "it is empty",
		"\xff\xfe{\x00":                  "not UTF-8",
		"{\n\"format\": 1,\n}":           "line 3: invalid character",
		"null":                           "format is 0",
		`{"format": 2, "new": true}`:     "format is 2",
		`{"format": 1}`:                  "no harness",
		with("") + "}":                   "more after",
		with(`{"name": "a"}`):            "exactly one",
		with(`{"name": "a", "size": 1}`): `unknown field "size"`,

		with(`{"name": "a", "int": "1", "bool": true}`):              "exactly one",
		with(`{"name": "a", "int": "1"}, {"name": "a", "int": "2"}`): "twice",
		with(`{"name": "a", "int": "0x10"}`):                         "not a decimal integer",
		with(`{"name": "a", "int": "18446744073709551616"}`):         "at most 64 bits",
		with(`{"name": "a", "hex": "abc"}`):                          "odd length",
		with(`{"name": "a", "hex": "", "zeros": -1}`):                `"zeros" must be`,
		with(`{"name": "a", "hex": "", "zeros": 2000000000}`):        `"zeros" must be`,
		with(`{"name": "a", "int": "1", "zeros": 1}`):                `"zeros" needs`,

		`{"format": 1, "harness": "P", "choices": [{"kind": "capacity", "value": -1}]}`: "choice 1",
	} {
		if _, err := Decode([]byte(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Decode(%q) = %v, want %q", file, err, cause)
		}
	}
}

func TestValue(t *testing.T) {
	for data, want := range map[string]string{
		"../é\n":                    `"../é\n"`,
		"\x01\x02\x03\xfe\xff":      "hex 010203feff",
		strings.Repeat("\x00", 100): "100 zero bytes",
		strings.Repeat("a", 50):     `"` + strings.Repeat("a", 48) + `"... (50 bytes)`,
	} {
		if got := BytesInput("", []byte(data)).Value(); got != want {
			t.Errorf("%q shows as %s, want %s", data, got, want)
		}
	}
}

func TestNumberedNamesNeverCollide(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"n", "n#", "n#1", "n#2", "n#2#2", "#2", ""} {
		for nth := 1; nth <= 3; nth++ {
			numbered := Numbered(name, nth)
			if seen[numbered] {
				t.Errorf("%q is used twice", numbered)
			}
			seen[numbered] = true
		}
	}
}
