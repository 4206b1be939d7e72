package grep

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

func joined(pieces []string, least, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), least, most), func(s []string) string { return strings.Join(s, "") })
}

// The needles and the chunks are only for speed: the hits must be those of
// running the regexp on every line.
func TestScanAgreesWithRegexpOnEveryLine(t *testing.T) {
	patterns := joined([]string{"a", "b", "ab", "k", "s", "é", "\uFFFD", "|", "(a|bb)", "(?i:Ab)", "b?", "a*", "b+", "(ab){0,2}", "a{2}", ".", "^", "$", `\b`, `\s`, "[^a]"}, 1, 4)
	texts := joined([]string{"a", "b", "A", "B", "K", "\u212a", "\u017f", "É", "é", "\xfc", " ", "\n", "\n", "\r\n"}, 10, 80)
	testenv.Property(t, 3000, func(t *rapid.T) {
		pattern, fold, text := patterns.Draw(t, "pattern"), rapid.Bool().Draw(t, "fold"), texts.Draw(t, "text")
		context := rapid.IntRange(0, 2).Draw(t, "context")
		matcher, err := Compile(pattern, fold)
		if err != nil {
			t.Fatal(err)
		}
		scanner := matcher.Scanner(context)
		scanner.buffer = make([]byte, 4)
		var got, want []string
		err = scanner.Scan(t.Context(), strings.NewReader("\uFEFF"+text), func(hit Hit) bool {
			got = append(got, fmt.Sprintf("%d %q %q %q", hit.Number, hit.Before, hit.Line, hit.After))
			return true
		})
		if fold {
			pattern = "(?i)" + pattern
		}
		plain, lines := regexp.MustCompile(pattern), slices.Collect(strings.Lines(text))
		for i, line := range lines {
			if line = strings.TrimRight(line, "\r\n"); plain.MatchString(line) {
				before, after := lines[max(0, i-context):i], lines[i+1:min(len(lines), i+1+context)]
				want = append(want, fmt.Sprintf("%d %q %q %q", i+1, strings.Join(before, ""), line, strings.Join(after, "")))
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %q, %v; want %q", pattern, text, got, err, want)
		}
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func TestLineOverTheLimitIsReported(t *testing.T) {
	matcher, _ := Compile("y", false)
	if err := matcher.Scanner(0).Scan(t.Context(), endless{}, nil); !errors.Is(err, ErrLongLine) {
		t.Errorf("got %v", err)
	}
}
