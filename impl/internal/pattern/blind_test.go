package pattern

import "testing"

func TestBlindClosesEverySpelling(t *testing.T) {
	var list Blind
	for _, text := range []string{"*.TMP", "secrets/", "!keep.tmp"} {
		if err := list.Add(text); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]bool{
		"a/b.tmp": true, "Secrets": true, "\u017fecrets/a": true, "secrets/keep.tmp": true,
		"KEEP.tmp": false, "secrets2/a": false, "": false,
	} {
		if _, got := list.Closes(path); got != want {
			t.Errorf("%q: closed is %t", path, got)
		}
	}
}
