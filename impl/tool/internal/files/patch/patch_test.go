package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

func TestDiffShowsOnlyWhatChanged(t *testing.T) {
	_, got := Replacement{"x\n5\n", "y\n5\n"}.Apply("f", "0\n1\n2\n3\nx\n5\n6\n7\n8\n9\n10\n11\nx\n5\nend")
	want := "--- a/f\n+++ b/f\n@@ -2,7 +2,7 @@\n 1\n 2\n 3\n-x\n+y\n 5\n 6\n 7\n" +
		"@@ -10,6 +10,6 @@\n 9\n 10\n 11\n-x\n+y\n 5\n end\n\\ No newline at end of file\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDiffIsTrue(t *testing.T) {
	text := func(least, most int) *rapid.Generator[string] {
		pieces := rapid.SampledFrom([]string{"a", "b", "\n", "\n", "\r\n", "\xfc", "c\nd\ne\nf\n"})
		return rapid.Map(rapid.SliceOfN(pieces, least, most), func(s []string) string { return strings.Join(s, "") })
	}
	testenv.Property(t, 2000, func(t *rapid.T) {
		before, r := text(8, 40).Draw(t, "content"), Replacement{text(1, 3).Draw(t, "old"), text(0, 3).Draw(t, "new")}
		after, diff := r.Apply("f", before)
		if patched := applyStrictly(t, before, diff); patched != after || after != strings.ReplaceAll(before, r.Old, r.New) {
			t.Fatalf("the result is %q, but this diff gives %q:\n%s", after, patched, diff)
		}
	})
}

// applyStrictly is patch with no tolerance: every number and line must be right.
func applyStrictly(t *rapid.T, content, diff string) string {
	old, done := slices.Collect(strings.Lines(content)), 0
	var result []string
	for _, hunk := range strings.Split(diff, "@@ -")[1:] {
		var oldStart, oldCount, newStart, newCount int
		header, body, _ := strings.Cut(hunk, "\n")
		if _, err := fmt.Sscanf(header, "%d,%d +%d,%d @@", &oldStart, &oldCount, &newStart, &newCount); err != nil {
			t.Fatal(err)
		}
		oldStart, newStart = oldStart-min(oldCount, 1), newStart-min(newCount, 1)
		result, done = append(result, old[done:oldStart]...), oldStart
		for line := range strings.Lines(strings.ReplaceAll(body, "\n\\ No newline at end of file\n", "$\n")) {
			text := strings.TrimSuffix(line[1:], "$\n")
			if line[0] != '+' {
				if old[done] != text {
					t.Fatalf("line %d is %q, not as in\n%s", done+1, old[done], diff)
				}
				done++
			}
			if line[0] != '-' {
				result = append(result, text)
			}
		}
		if done != oldStart+oldCount || len(result) != newStart+newCount {
			t.Fatalf("wrong numbers in\n%s", diff)
		}
	}
	return strings.Join(append(result, old[done:]...), "")
}
