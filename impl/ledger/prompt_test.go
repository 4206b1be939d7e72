package ledger

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/zeebo/blake3"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestRebuildPrompt(t *testing.T) {
	want := [4]string{"Rules.", "Rules.\n\nLong[truncated: 5 bytes]", "", "Rules."}
	hash := func(text string) Hash { return blake3.Sum256([]byte(text)) }
	rules := `{"addr":"rules","kept":6,"marker":false,"dropped":0}`
	payload := fmt.Sprintf(`{"segments":[{"hash":"%s","sources":[%s]},`+
		`{"hash":"%s","sources":[%s,{"addr":"a/long","kept":4,"marker":true,"dropped":5,"hash":"%s"}]},`+
		`{"hash":"%s","sources":[]},{"hash":"%s","sources":[{"addr":"rules","kept":0,"marker":false,"dropped":6},%s]}]}`,
		hash(want[0]), rules, hash(want[1]), rules, hash("Long text"), hash(want[2]), hash(want[3]), rules)
	rebuild := func(payload, rules, long string) ([4][]byte, error) {
		files := fstest.MapFS{"rules": {Data: []byte(rules)}, "a/long": {Data: []byte(long)}}
		return RebuildPrompt([]byte(payload), files.ReadFile)
	}
	for i, got := range must(rebuild(payload, "Rules.", "Long text")) {
		if string(got) != want[i] {
			t.Errorf("segment %d is %q, want %q", i, got, want[i])
		}
	}
	for _, test := range []struct {
		old, new, rules, long string
		code                  fault.Code
		subject               string
	}{
		{"", "", "Rulez.", "Long text", fault.CASCorrupt, "segment 0"},
		{"", "", "Rule", "Long text", fault.CASCorrupt, "shorter"},
		{"", "", "Rules.", "Long tale", fault.CASCorrupt, `"a/long"`},
		{"a/long", "gone", "Rules.", "", fault.PathNotFound, `"gone"`},
		{"a/long", "../long", "", "", fault.InvalidArgs, "source 1 of segment 1"},
		{`"kept":4,`, "", "", "", fault.InvalidArgs, "source 1 of segment 1"},
		{`"kept":4`, `"kept":-4`, "", "", fault.InvalidArgs, "kept"},
		{`,"sources":[]`, "", "", "", fault.InvalidArgs, "segment 2"},
		{`[{"hash"`, `[{},{"hash"`, "", "", fault.InvalidArgs, "5 segments"},
	} {
		_, err := rebuild(strings.Replace(payload, test.old, test.new, 1), test.rules, test.long)
		wantFault(t, err, test.code, test.subject)
	}
}
