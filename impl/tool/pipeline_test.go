package tool

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

func TestPermission(t *testing.T) {
	risks := func(r ...Risk) Match { return Match{Risks: r} }
	for _, c := range []struct {
		spec   Spec
		rules  Rules
		code   fault.Code
		record string
	}{
		{Spec{Risk: Read}, Rules{}, "", "allow readonly_policy"},
		{Spec{Risk: Write}, Rules{}, fault.ApprovalPending, "ask <nil>"},
		{Spec{Risk: Execute}, Rules{Trust: risks(Write)}, fault.ApprovalPending, "ask <nil>"},
		{Spec{Risk: Network}, Rules{}, fault.GateDenied, "deny <nil>"},
		{Spec{Risk: Network}, Rules{Trust: risks(Network)}, "", "allow trusted_tool"},
		{Spec{Risk: Write}, Rules{Trust: Match{Tools: []string{"probe"}}}, "", "allow trusted_tool"},
		{Spec{Risk: Write}, Rules{Trust: risks(Write), Deny: Match{Tools: []string{"probe"}}}, fault.GateDenied, "deny <nil>"},
		{Spec{Risk: Read}, Rules{Deny: risks(Read)}, fault.GateDenied, "deny <nil>"},
		{Spec{Risk: Write, Profile: Profile{AlwaysAsk: true}}, Rules{Trust: risks(Write)}, fault.ApprovalPending, "ask <nil>"},
	} {
		p, runs := probe(c.spec)
		b := newBench(t, c.rules, p)
		if c.code == "" {
			b.succeeds("probe", "")
		} else {
			b.fails("probe", "", c.code)
		}
		called := b.records("tool_called")[0]
		if record := fmt.Sprint(called["decision"], " ", called["source"]); record != c.record || (runs.Load() == 1) != (c.code == "") {
			t.Errorf("%+v: recorded %q, ran %d times", c, record, runs.Load())
		}
	}
}

func TestCommandPrefixesMatchWholeWords(t *testing.T) {
	run := NewPlanned(Spec{Name: "run", Description: "Run.", Risk: Execute}, func(_ context.Context, _ Context, in probeInput) (Plan[int], error) {
		return Plan[int]{Command: strings.Fields(in.Text), Run: func(context.Context, bool) (int, error) { return 0, nil }}, nil
	})
	b := newBench(t, Rules{Trust: Match{Commands: [][]string{{"go", "test"}, {"git"}, {}}}, Deny: Match{Commands: [][]string{{"git", "push"}}}}, run)
	b.succeeds("run", `{"text":"go test ./..."}`)
	b.succeeds("run", `{"text":"git pushy"}`)
	b.fails("run", `{"text":"go tests"}`, fault.ApprovalPending)
	b.fails("run", `{"text":"go"}`, fault.ApprovalPending)
	b.fails("run", `{"text":"git push origin"}`, fault.GateDenied)
}

func TestProfileIsEnforced(t *testing.T) {
	p, runs := probe(Spec{Risk: Write, Profile: Profile{
		PathFields: []string{"text", "paths"}, Roots: Domain{"docs", "src"}, DenyGlobs: []string{"*.tmp", "old/"}, MaxFiles: 2}})
	b := newBench(t, Rules{Trust: Match{Risks: []Risk{Write}}, Write: Domain{"docs"}}, p)
	for args, code := range map[string]fault.Code{
		`{"text":"docs2/a.md"}`:                            fault.GateDenied,
		`{"text":"docs/Draft.TMP"}`:                        fault.GateDenied,
		`{"text":"docs/old/a.md"}`:                         fault.GateDenied,
		`{"paths":["docs/a.md","docs/.env"]}`:              fault.GateDenied,
		`{"paths":["docs/a.md","docs/b.md","docs/new"]}`:   fault.GateDenied,
		`{"text":"src/x.go"}`:                              fault.OutsideWriteDomain,
		`{"text":"docs/a.md","paths":["docs/out/new.go"]}`: fault.OutsideWriteDomain,
		`{"text":"../a"}`:                                  fault.InvalidArgs,
	} {
		b.fails("probe", args, code)
	}
	b.succeeds("probe", `{"text":"./docs/a.md","paths":["docs/a.md","docs/new"]}`)
	if runs.Load() != 1 {
		t.Errorf("ran %d times", runs.Load())
	}
}

func TestBadArgumentsAreExplainedAndRecorded(t *testing.T) {
	p, runs := probe(Spec{Risk: Read})
	b := newBench(t, Rules{}, p)
	cases := map[string]string{
		`{"text":`:         "not valid JSON",
		`{} {}`:            "not valid JSON",
		`["a"]`:            "not a JSON object",
		`{"text":7}`:       `argument text has type "integer", want "string"`,
		`{"paths":[null]}`: `has type "null", want "string"`,
		`{"count":"` + strings.Repeat("7", 600) + `"}`: `argument count has type "string", want "integer"`,
		`{"count":1.5}`:                                 "argument count",
		`{"count":1e30}`:                                "argument count",
		`{"count":1e999}`:                               "does not fit",
		`{"TEXT":"a"}`:                                  `unknown arguments ["TEXT"]`,
		`{"text":"a","t\u0065xt":"b"}`:                  "given twice",
		"{\"text\":\"\xff\"}":                           "not UTF-8",
		`{"text":"\ud83d"}`:                             "half of",
		`{"text":"\ud83d\ude00\uDE00x"}`:                "half of",
		`{"text":"` + strings.Repeat("a", 1<<20) + `"}`: "over the limit",
		`{"extra":{"a":` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + `}}`:   "nest more than 64",
		`{"extra":{"a":` + strings.Repeat("[", 1e5) + strings.Repeat("]", 1e5) + `}}`: "depth",
	}
	for args, want := range cases {
		if got := b.fails("probe", args, fault.InvalidArgs).Fault; !strings.Contains(got.Subject, want) || !strings.Contains(got.Recovery, "count (integer)") {
			t.Errorf("%.60s: %v", args, got)
		}
	}
	if known := b.fails("pro\xffbe", "{}", fault.ToolUnknown).Fault.Nearby; !slices.Equal(known, []string{"probe"}) {
		t.Errorf("known tools: %q", known)
	}
	if calls, results := len(b.records("tool_called")), len(b.records("tool_result")); runs.Load() != 0 || calls != len(cases)+1 || results != calls {
		t.Errorf("%d runs, %d calls and %d results", runs.Load(), calls, results)
	}
}

func TestArgumentsAsTheyAreSent(t *testing.T) {
	p, _ := probe(Spec{Risk: Read})
	b := newBench(t, Rules{}, p)
	for args, want := range map[string]string{
		"null":                                   `{"text":""}`,
		"\uFEFF{\r\n\"text\": \"<a>\"\r\n}\r\n":  `{"text":"<a>"}`,
		`{"text":null,"paths":null}`:             `{"text":""}`,
		`{"text":"\ud83d\ude00 \\ud83d \u00e9"}`: `{"text":"😀 \\ud83d é"}`,
		`{"extra":{"x":0.5}}`:                    `{"text":""}`,
	} {
		if got := b.succeeds("probe", args); got != want {
			t.Errorf("%q: got %s, want %s", args, got, want)
		}
	}
}

func TestWholeNumbersMayHaveAZeroFraction(t *testing.T) {
	echo := New(Spec{Name: "echo", Description: "Echo.", Risk: Read}, func(_ context.Context, _ Context, in struct {
		Count int       `json:"count"`
		Text  string    `json:"text,omitempty"`
		Reals []float64 `json:"reals,omitempty"`
	}) (any, error) {
		return in, nil
	})
	b := newBench(t, Rules{}, echo)
	got := b.succeeds("echo", `{"count":-20.00,"text":"1.0 \" 2.0 \\","reals":[3.0,1.05,1.0e2]}`)
	if want := `{"count":-20,"text":"1.0 \" 2.0 \\","reals":[3,1.05,100]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for args, want := range map[string]string{`{"count":1.01}`: "argument count", `{"count":null}`: `missing arguments ["count"]`} {
		if got := b.fails("echo", args, fault.InvalidArgs).Fault; !strings.Contains(got.Subject, want) {
			t.Errorf("%s: %v", args, got)
		}
	}
}

func TestOutputIsCutBetweenCharacters(t *testing.T) {
	p, _ := probe(Spec{Risk: Read, MaxOutputBytes: 4})
	object := reader("object", Spec{MaxOutputBytes: 10}, func(context.Context, Context) (probeInput, error) { return probeInput{Text: "語"}, nil })
	b := newBench(t, Rules{}, p, object)
	for _, c := range [][3]string{
		{"probe", `{"text":"ab語c"}`, `{"text":"ab","truncated":true,"total_bytes":6}`},
		{"probe", `{"text":"a語"}`, `{"text":"a語"}`},
		{"object", ``, `{"text":"{\"text\":\"","truncated":true,"total_bytes":14}`},
	} {
		if got := b.succeeds(c[0], c[1]); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestMisbehavingTools(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	defer close(release)
	quick := Spec{Timeout: time.Millisecond}
	b := newBench(t, Rules{},
		reader("panics", Spec{}, func(context.Context, Context) (int, error) { panic("oh") }),
		reader("exits", Spec{}, func(context.Context, Context) (int, error) { runtime.Goexit(); return 0, nil }),
		reader("typed-nil", Spec{}, func(context.Context, Context) (int, error) { return 0, (*fault.Error)(nil) }),
		reader("not-json", Spec{}, func(context.Context, Context) (func(), error) { return func() {}, nil }),
		reader("drops", Spec{}, func(context.Context, Context) (string, error) { return "half", errors.New("no") }),
		reader("keeps", Spec{}, func(context.Context, Context) (string, error) { return "half", Partial(errors.New("no")) }),
		reader("slow", quick, func(ctx context.Context, _ Context) (int, error) { <-ctx.Done(); return 0, ctx.Err() }),
		reader("deaf", quick, func(context.Context, Context) (int, error) { <-release; return 0, nil }))
	for _, name := range []string{"panics", "exits", "typed-nil", "not-json", "drops"} {
		if failure := b.fails(name, "", fault.ToolFailed); failure.Output != nil {
			t.Errorf("%s kept %s", name, failure.Output)
		}
	}
	if got := string(b.fails("keeps", "", fault.ToolFailed).Output); got != `{"text":"half"}` {
		t.Errorf("kept %s", got)
	}
	b.fails("slow", "", fault.Timeout)
	b.fails("deaf", "", fault.Timeout)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.Call(ctx, Request{Tool: "panics"}); !errors.Is(err, fault.Cancelled) {
		t.Errorf("a cancelled call: %v", err)
	}
	if results := len(b.records("tool_result")); results != 9 {
		t.Errorf("%d results", results)
	}
}

func TestEnvironmentIsFiltered(t *testing.T) {
	for _, name := range []string{"PROBE_A", "PROBE_AB", "PROBING_1"} {
		t.Setenv(name, "1")
	}
	env := reader("env", Spec{}, func(_ context.Context, c Context) ([]string, error) { return slices.Sorted(slices.Values(c.Env)), nil })
	if got := newBench(t, Rules{Env: []string{"PROBE_A", "PROBING_*"}}, env).succeeds("env", ""); got != `{"value":["PROBE_A=1","PROBING_1=1"]}` {
		t.Error(got)
	}
}

func TestIncompleteConfigIsRefused(t *testing.T) {
	whole := newBench(t, Rules{}).config
	configs := slices.Repeat([]Config{whole}, 4)
	configs[0].Registry, configs[1].Workspace, configs[2].Ledger, configs[3].Approvals = nil, nil, nil, nil
	for i, config := range configs {
		if _, err := NewPipeline(config); !errors.Is(err, fault.ConfigInvalid) {
			t.Errorf("without part %d: %v", i, err)
		}
	}
}

func TestRegistryRefuses(t *testing.T) {
	named := func(name string) *Tool {
		return reader(name, Spec{}, func(context.Context, Context) (int, error) { return 0, nil })
	}
	with := func(spec Spec) *Tool { p, _ := probe(spec); return p }
	var registry Registry
	must(t, registry.Register(named("Ns:a_b-1")))
	for why, bad := range map[string]*Tool{
		"nil":               nil,
		"zero":              {},
		"empty name":        named(""),
		"space":             named("a b"),
		"newline":           named("a\n"),
		"taken":             named("Ns:a_b-1"),
		"unknown risk":      with(Spec{Risk: "admin"}),
		"write, no effect":  with(Spec{Risk: Write, Profile: Profile{SideEffect: NoEffect}}),
		"unenforceable":     with(Spec{Risk: Read, Profile: Profile{MaxFiles: 1}}),
		"no such field":     with(Spec{Risk: Read, Profile: Profile{AuditFields: []string{"txet"}}}),
		"bad glob":          with(Spec{Risk: Read, Profile: Profile{PathFields: []string{"text"}, DenyGlobs: []string{"["}}}),
		"bad root":          with(Spec{Risk: Read, Profile: Profile{PathFields: []string{"text"}, Roots: Domain{"/etc"}}}),
		"input not objects": New(Spec{Name: "n", Description: "N.", Risk: Read}, func(context.Context, Context, int) (int, error) { return 0, nil }),
	} {
		if err := registry.Register(bad); !errors.Is(err, fault.ConfigInvalid) {
			t.Errorf("%s: %v", why, err)
		}
	}
	b := newBench(t, Rules{}, with(Spec{Risk: Read}))
	if err := b.config.Registry.Register(named("late")); !errors.Is(err, fault.ConfigInvalid) || len(b.Tools()) != 1 {
		t.Errorf("registering once frozen: %v", err)
	}
	delete(b.Tools()[0].Schema.Properties, "text")
	b.succeeds("probe", `{"text":"the list is a copy"}`)
}
