package testenv

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Property is rapid.Check on the same cases every time, unless -rapid.seed or
// -rapid.checks say otherwise. It sets those flags, so t must not be parallel.
func Property(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(cases)} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
			defer f.Value.Set(f.DefValue) //nolint:errcheck // a flag takes its own default
		}
	}
	rapid.Check(t, property)
}
