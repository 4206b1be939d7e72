package mutate

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestChanges(t *testing.T) {
	source := []byte(`package p

const limit = 1 + 2

func f(a, b int, ok bool) int {
	c := a - b
	if a < b && !ok {
		c++
	}
	_ = ok
	return c
}
`)
	changes, err := Changes("p.go", source)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range changes {
		got = append(got, c.Kind+": "+strings.TrimSpace(strings.Split(string(c.Apply(source)), "\n")[c.Line-1]))
		if c.Function != (Span{5, 12}) {
			t.Errorf("Function = %v", c.Function)
		}
	}
	want := []string{
		"arithmetic: c := a + b",
		"always: if true || (a < b && !ok) {",
		"never: if false && (a < b && !ok) {",
		"comparison: if a >= b && !ok {",
		"boundary: if a <= b && !ok {",
		"logic: if a < b || !ok {",
		"logic: if a < b && ok {",
		"drop: if false { c++ }",
		"arithmetic: c--",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestScope(t *testing.T) {
	for _, c := range []struct {
		scope Scope
		file  string
		want  bool
	}{
		{Scope{}, "a.go", true},
		{Scope{}, "a/model.go", true},
		{Scope{}, "a/a_test.go", false},
		{Scope{}, "model/a/a.go", false},
		{Scope{}, "a/obligations/mock.go", false},
		{Scope{Only: []string{"model"}}, "model/a/a.go", true},
		{Scope{Only: []string{"model/a/a.go"}}, "model/a/a.go", true},
		{Scope{Only: []string{"a"}}, "a/model/a.go", false},
		{Scope{Only: []string{"a"}}, "ab/a.go", false},
		{Scope{Only: []string{"a"}, Skip: []string{"a/b"}}, "a/b/b.go", false},
		{Scope{Only: []string{"a"}, Skip: []string{"a/b"}}, "a/b.go", true},
	} {
		if got := c.scope.Includes(c.file, []byte("package a")); got != c.want {
			t.Errorf("%+v.Includes(%q) = %v", c.scope, c.file, got)
		}
	}
	if (Scope{Only: []string{"a.go"}}).Includes("a.go", []byte("package a\nimport p "+provePackage)) {
		t.Error("a harness's file is in scope")
	}
}
