package align

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/checkrelay/checkrelay/impl/proposal/core"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

func TestSlices(t *testing.T) {
	for _, test := range []struct {
		before, after string
		prose         bool
		want          string // a mark for the kind, then lead<text>trail
	}{
		{"One. Two. Three.", "One. Deux. Three.", true, "=<One.> |-<Two.> |+<Deux.> |=<Three.>"},
		{"Pi is 3.14 or so. Yes.", "Pi is 3.14 or so. No.", true, "=<Pi is 3.14 or so.> |-<Yes.>|+<No.>"},
		{"你好。再见！", "你好。回见！", true, "=<你好。>|-<再见！>|+<回见！>"},
		{"Привет. Как дела?", "Привет. Как жизнь?", true, "=<Привет.> |-<Как дела?>|+<Как жизнь?>"},
		{"\n A.\r\n\r\nB.", "\n A.\r\n\r\nC.", true, "=\n <A.>\r\n\r\n|-<B.>|+<C.>"},
		{"A. B.", "A.  B.", true, "-<A.> |+<A.>  |=<B.>"},
		{"A. B. C. ", "X. Y. C. ", true, "-<A.> |-<B.> |+<X.> |+<Y.> |=<C.> "},
		{"", "A." + strings.Repeat(")", maxWordless), true, "+<A." + strings.Repeat(")", maxWordless-1) + ">|+<)>"},
		{"", "A." + strings.Repeat(" ", 3*maxWordless) + "B.", true, "+<A.>" + strings.Repeat(" ", 3*maxWordless-1) + "|+ <B.>"},
		{"", " ", true, "+<> "},
		{"\tif a != B {\n\n}", "\tif a != C {\n\n}", false, "-\t<if a != B {>\n|+\t<if a != C {>\n|=<>\n|=<}>"},
	} {
		var got []string
		for _, s := range Slices(test.before, test.after, test.prose) {
			mark := map[core.Kind]string{core.Same: "=", core.Delete: "-", core.Insert: "+"}[s.Kind]
			got = append(got, mark+s.Lead+"<"+s.Text+">"+s.Trail)
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("%q to %q: got %q, want %q", test.before, test.after, strings.Join(got, "|"), test.want)
		}
	}
}

func TestBothJoinsHold(t *testing.T) {
	token := rapid.OneOf(rapid.SampledFrom([]string{"One.", "Two!", " ", "\n", "\r\n", "\t", "。", "\u00a0", "\u2029", "\uFEFF", "e.g. ", strings.Repeat(")", maxWordless), "\xff"}), rapid.String())
	text := rapid.Map(rapid.SliceOfN(token, 0, 30), func(tokens []string) string { return strings.Join(tokens, "") })
	testenv.Property(t, 2000, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		var gotBefore, gotAfter string
		var previous core.Kind
		for _, s := range Slices(before, after, rapid.Bool().Draw(t, "prose")) {
			if s.Kind != core.Insert {
				gotBefore += s.Lead + s.Text + s.Trail
			}
			if s.Kind != core.Delete {
				gotAfter += s.Lead + s.Text + s.Trail
			}
			if strings.TrimSpace(s.Lead+s.Text+s.Trail) != s.Text || (previous == core.Insert && s.Kind == core.Delete) {
				t.Fatalf("%+v comes after %q", s, previous)
			}
			previous = s.Kind
		}
		if gotBefore != before || gotAfter != after {
			t.Fatalf("the slices join to %q and %q", gotBefore, gotAfter)
		}
	})
}

// Long enough to cross words and blocks, with frequent and rare symbols.
func TestCommonSubsequenceIsLongest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		sequence := func() []int {
			symbols := make([]int, random.IntN([]int{5, 70, 700}[round%3]))
			for i := range symbols {
				symbols[i] = random.IntN(2 + round*(round%2))
			}
			return symbols
		}
		a, b := sequence(), sequence()
		lengths := make([]int, len(b)+1)
		for _, symbol := range a {
			diagonal := 0
			for j := range b {
				longest := max(lengths[j], lengths[j+1])
				if symbol == b[j] {
					longest = diagonal + 1
				}
				diagonal, lengths[j+1] = lengths[j+1], longest
			}
		}
		got, last := commonSubsequence(a, b), pair{-1, -1}
		for _, match := range got {
			if match.a <= last.a || match.b <= last.b || a[match.a] != b[match.b] {
				t.Fatalf("round %d: %v follows %v", round, match, last)
			}
			last = match
		}
		if len(got) != lengths[len(b)] {
			t.Fatalf("round %d: %d in common, want %d", round, len(got), lengths[len(b)])
		}
	}
}

// BenchmarkLargest aligns unrelated texts of 65,536 bytes, and texts that are
// hard to split. All that is allocated bounds the peak from above.
func BenchmarkLargest(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	fill := func(piece func() string) string {
		var text strings.Builder
		for text.Len() < 1<<16 {
			text.WriteString(piece())
		}
		return text.String()[:1<<16]
	}
	repeat := func(piece string) func() string { return func() string { return piece } }
	for _, test := range []struct {
		name  string
		prose bool
		piece func() string
	}{
		{"sentences", true, func() string { return fmt.Sprintf("This is sentence %d. ", random.Int32()) }},
		{"short_lines", false, func() string { return fmt.Sprintf("%x\n", random.IntN(4096)) }},
		{"blank_lines", false, func() string { return []string{"\n", "\n", "\n", "\n", "\n", "\n", "\n", "x\n"}[random.IntN(8)] }},
		{"dots", true, repeat(". ")},
		{"dots_and_digits", true, repeat("1. ")},
		{"spaces", true, repeat(" ")},
		{"letters", true, repeat("語")},
		{"digits", true, repeat("1")},
		{"spaces_then_digits", true, repeat(strings.Repeat(" ", maxWordless-1) + strings.Repeat("1", 1<<15))},
		{"runs_at_the_limit", true, repeat(strings.Repeat(")", maxWordless-2) + "A.")},
		{"letters_that_extend", true, repeat(" \uff9e")},
		{"closers", true, repeat(")")},
		{"combining_marks", true, repeat("\u0301")},
	} {
		b.Run(test.name, func(b *testing.B) {
			before, after := "A."+fill(test.piece)[2:], "B."+fill(test.piece)[2:]
			var start, end runtime.MemStats
			runtime.ReadMemStats(&start)
			for b.Loop() {
				Slices(before, after, test.prose)
			}
			runtime.ReadMemStats(&end)
			b.ReportMetric(float64(end.TotalAlloc-start.TotalAlloc)/float64(b.N)/(1<<20), "MiB-allocated")
		})
	}
}
