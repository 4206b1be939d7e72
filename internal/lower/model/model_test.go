package model_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	modelbytes "github.com/checkrelay/checkrelay/internal/lower/model/std/bytes"
	modelerrors "github.com/checkrelay/checkrelay/internal/lower/model/std/errors"
	modelfmt "github.com/checkrelay/checkrelay/internal/lower/model/std/fmt"
	modelstrings "github.com/checkrelay/checkrelay/internal/lower/model/std/strings"
	modelsync "github.com/checkrelay/checkrelay/internal/lower/model/std/sync"
	"github.com/checkrelay/checkrelay/internal/lower/model/support"
)

// words returns every string of at most n pieces.
func words(n int, pieces ...string) []string {
	all := []string{""}
	for start := 0; n > 0; n-- {
		end := len(all)
		for _, word := range all[start:end] {
			for _, piece := range pieces {
				all = append(all, word+piece)
			}
		}
		start = end
	}
	return all
}

func agree[T comparable](t *testing.T, what string, got, want T, inputs ...any) {
	t.Helper()
	if got != want {
		t.Fatalf("%s%q = %v, want %v", what, inputs, got, want)
	}
}

func TestRunes(t *testing.T) {
	for r := int64(-2); r < unicode.MaxRune+3; r++ {
		if got := support.RuneString(r); got != string(rune(r)) || support.StringRunes(got)[0] != []rune(got)[0] {
			t.Fatalf("%#x became %q", r, got)
		}
	}
	edges := strings.Split("\x00 \x7f \x80 \x8f \x90 \x9f \xa0 \xbf \xc0 \xc1 \xc2 \xdf \xe0 \xed \xef \xf0 \xf4 \xf5 \xff", " ")
	for _, s := range words(4, edges...) {
		if !slices.Equal(support.StringRunes(s), []rune(s)) {
			t.Fatalf("%q became %x", s, support.StringRunes(s))
		}
	}
}

func TestFloatExtremes(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1, -1}
	for _, x := range values {
		for _, y := range values {
			agree(t, "min, max", fmt.Sprint(support.FloatMin(x, y), support.FloatMax(x, y)), fmt.Sprint(min(x, y), max(x, y)), x, y)
		}
	}
}

func TestText(t *testing.T) {
	all := words(3, "a", "b", "é", "\xff", "\uFFFD")
	shift := func(r rune) rune { return r - 'b' }
	for _, s := range all {
		agree(t, "Map", modelstrings.Map(shift, s), strings.Map(shift, s), s)
		agree(t, "Map", modelstrings.Map(unicode.ToLower, s), strings.Map(unicode.ToLower, s), s)
		for _, u := range all {
			agree(t, "<", support.StringLess(s, u), s < u, s, u)
			agree(t, "LastIndex", modelstrings.LastIndex(s, u), strings.LastIndex(s, u), s, u)
			agree(t, "ToValidUTF8", modelstrings.ToValidUTF8(s, u), strings.ToValidUTF8(s, u), s, u)
			agree(t, "Join", modelstrings.Join([]string{s, "", s}, u), strings.Join([]string{s, "", s}, u), s, u)
			agree(t, "Index", modelbytes.Index([]byte(s), []byte(u)), bytes.Index([]byte(s), []byte(u)), s, u)
			agree(t, "LastIndex", modelbytes.LastIndex([]byte(s), []byte(u)), bytes.LastIndex([]byte(s), []byte(u)), s, u)
		}
	}
}

// causes describes what err wraps.
func causes(err error) string {
	switch err := err.(type) { //nolint:errorlint // the shape of this very error is the question
	case interface{ Unwrap() error }:
		return fmt.Sprint("one: ", err.Unwrap())
	case interface{ Unwrap() []error }:
		return fmt.Sprint("many: ", err.Unwrap(), err.Unwrap() == nil)
	}
	return "none"
}

func TestErrorfWrapsWhatTheOriginalWraps(t *testing.T) {
	a, b := errors.New("a"), errors.New("b")
	for _, format := range words(4, "%", "%*", "%.", "w", "%w", "d", "0", "1", "*", ".", "-", "é") {
		for _, operands := range [][]any{{a}, {1, b, a}, {nil, 2}} {
			if got, want := causes(modelfmt.Errorf(format, operands...)), causes(fmt.Errorf(format, operands...)); got != want {
				t.Fatalf("Errorf(%q, %v) wraps %s, want %s", format, operands, got, want)
			}
		}
	}
}

type incomparable []int

func (incomparable) Error() string { return "incomparable" }

type pretender struct{ as error }

func (pretender) Error() string          { return "pretender" }
func (p pretender) Is(target error) bool { return target == p.as }
func (pretender) As(target any) bool     { _, ok := target.(*incomparable); return ok }

func TestErrorTrees(t *testing.T) {
	base := errors.New("base")
	trees := []error{nil, base, incomparable{1}, pretender{base}}
	for _, left := range trees {
		for _, right := range trees[:4] {
			trees = append(trees, fmt.Errorf("%w", left), errors.Join(left, fmt.Errorf("%w", right)))
		}
	}
	for _, err := range trees {
		var got, want incomparable
		agree(t, "As", modelerrors.As(err, &got), errors.As(err, &want), err)
		agree(t, "As's target", len(got), len(want), err)
		for _, target := range trees {
			agree(t, "Is", modelerrors.Is(err, target), errors.Is(err, target), err, target)
		}
	}
}

// orders returns the sequences of keys that a loop over a map of a, b and c can give.
func orders(body func(m *support.Map, key string)) []string {
	var found []string
	for range 2000 {
		m, order := new(support.Map), ""
		for _, key := range []string{"a", "b", "c"} {
			support.MapSet(m, key, nil)
		}
		for it := support.MapRange(m); ; {
			ok, key, _ := support.MapNext(it)
			if !ok {
				break
			}
			order += key.(string)
			body(m, key.(string))
		}
		found = append(found, order)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestMapOrders(t *testing.T) {
	for want, body := range map[string]func(*support.Map, string){
		"abc acb bac bca cab cba": func(*support.Map, string) {},
		"a b c":                   func(m *support.Map, _ string) { support.MapClear(m) },
		"ab ba cab cba":           func(m *support.Map, _ string) { support.MapDelete(m, "c") },
		"ab abd adb ba bad cab cabd cadb cba cbad": func(m *support.Map, key string) {
			if support.MapDelete(m, "c"); key == "a" {
				support.MapSet(m, "d", nil)
			}
		},
	} {
		agree(t, "orders", strings.Join(orders(body), " "), want)
	}
}

func TestPoolGivesBackAnyItemOnceOrNone(t *testing.T) {
	var found []string
	for range 500 {
		pool := modelsync.Pool{New: func() any { return "-" }}
		pool.Put("a")
		pool.Put("b")
		found = append(found, fmt.Sprint(pool.Get(), pool.Get()))
	}
	slices.Sort(found)
	agree(t, "pairs", strings.Join(slices.Compact(found), " "), "-- -a -b a- ab b- ba")
}
