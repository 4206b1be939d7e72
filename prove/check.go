package prove

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/native"
	"github.com/checkrelay/checkrelay/internal/visible"
	"github.com/checkrelay/checkrelay/internal/witness"
)

const defaultCases = 2000

// Check tests a harness with no solver. It replays each witness in
// testdata/prove/ProveXxx, and then tries generated inputs. It fails t if a run
// violates an obligation, or if fewer than one input in 200 gets past the assumptions.
//
// It tries 2,000 cases, or 200 under -short, and the same ones every time. The flags
// -rapid.checks and -rapid.seed change that, as do RAPID_CHECKS and RAPID_SEED.
func Check(t testing.TB, harness func(*P)) {
	t.Helper()
	h := func(r *native.Run) { harness((*P)(r)) }
	if replaySaved(t, h, nameOf(harness)) {
		search(t, h)
	}
}

// nameOf returns a function's name without its package.
func nameOf(harness func(*P)) string {
	name := runtime.FuncForPC(reflect.ValueOf(harness).Pointer()).Name()
	return name[strings.LastIndexByte(name, '.')+1:]
}

// replaySaved reports whether all the harness's saved witnesses pass.
func replaySaved(t testing.TB, h native.Harness, name string) bool {
	t.Helper()
	dir := filepath.Join("testdata", "prove", name)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading the saved witnesses: %v", err)
		return false
	}
	passed := true
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if err := replayFile(t, h, name, path); err != nil {
			t.Errorf("%s: %v", path, err)
			passed = false
		}
	}
	return passed
}

func replayFile(t testing.TB, h native.Harness, name, path string) error {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	w, err := witness.Decode(data)
	if err != nil {
		return err
	}
	if w.Harness != name {
		return fmt.Errorf("the witness is for %q, not for %s", w.Harness, name)
	}
	switch outcome := native.Replay(h, w); {
	case outcome.Failed():
		return errors.New("the witness still fails\n" + describe(outcome))
	case outcome.End != native.Finished:
		t.Logf("%s no longer applies: %s: %s", path, outcome.End, outcome.Reason)
	case w.Obligation == ir.NoOverflow:
		t.Logf("%s: compiled code cannot see an overflow; only checkrelay check tests this witness's obligation", path)
	case len(w.Choices) > 0:
		t.Logf("%s passes here, but depends on choices that Go leaves open; only checkrelay check tries them all", path)
	}
	return nil
}

func search(t testing.TB, h native.Harness) {
	t.Helper()
	seed, cases := settings()
	result := native.Search(h, seed, cases, (*native.Outcome).Failed)
	switch {
	case result.Found != nil:
		t.Errorf("failed on case %d\n%s\nTo reproduce: go test -run '^%s$' -rapid.seed=%d -rapid.checks=%d",
			result.Tried, describe(result.Found), t.Name(), seed, cases)
	case result.Passed*10 < cases:
		worst := slices.MaxFunc(slices.Sorted(maps.Keys(result.Discarded)), func(a, b string) int {
			return result.Discarded[a] - result.Discarded[b]
		})
		t.Errorf("only %d of %d cases got past the assumptions; %s discarded %d. Draw from ranges that depend on earlier inputs instead.",
			result.Passed, result.Tried, worst, result.Discarded[worst])
	}
}

// settings reads rapid's flags, whose defaults come from its environment variables.
func settings() (seed uint64, cases int) {
	seed, cases = flagValue[uint64]("rapid.seed"), defaultCases
	if testing.Short() {
		cases /= 10
	}
	_, chosen := os.LookupEnv("RAPID_CHECKS")
	flag.Visit(func(f *flag.Flag) { chosen = chosen || f.Name == "rapid.checks" })
	if chosen {
		cases = max(1, flagValue[int]("rapid.checks"))
	}
	return seed, cases
}

func flagValue[T any](name string) T { return flag.Lookup(name).Value.(flag.Getter).Get().(T) }

func describe(outcome *native.Outcome) string {
	var lines []string
	for _, v := range outcome.Violated {
		line := fmt.Sprintf("%s: %s is violated", v.Where, v.Name)
		if v.Detail != "" {
			line += ": " + v.Detail
		}
		lines = append(lines, visible.Line(line))
	}
	for _, in := range outcome.Inputs() {
		lines = append(lines, visible.Line(fmt.Sprintf("    %s = %s", in.Name, in.Value())))
	}
	return strings.Join(lines, "\n")
}
