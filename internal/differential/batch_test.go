package differential

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/differential/randprog"
	"github.com/checkrelay/checkrelay/internal/differential/support"
	"github.com/checkrelay/checkrelay/internal/witness"
)

// A batch is programs that are compiled, and loaded, together.
type batch struct {
	module
	programs []randprog.Program
}

// A call is one program of a batch and its arguments.
type call struct {
	Program int
	randprog.Case
}

const runner = `package main
import ("encoding/json"; "os"; "` + scratchPath + `/programs"; "` + supportPath + `")
type call struct { Program int; A, B uint64; Count int; Text []byte }
func main() {
	var calls []call
	if err := json.NewDecoder(os.Stdin).Decode(&calls); err != nil { panic(err) }
	var results []support.Result
	for _, c := range calls { results = append(results, table[c.Program](c)) }
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil { panic(err) }
}
var table = []func(call) support.Result{
%s}
`

func compile(t *testing.T, programs []randprog.Program) batch {
	b := batch{newModule(t), programs}
	var source, table strings.Builder
	for i, p := range programs {
		source.WriteString(p.Source(fmt.Sprint("P", i)))
		fmt.Fprintf(&table, "func(c call) support.Result { return programs.P%d(%s(c.A), %s(c.B), c.Count, string(c.Text)) },\n", i, p.A, p.B)
	}
	b.write("programs/programs.go", fmt.Sprintf("package programs\nimport . %q\n%s", supportPath, &source))
	b.write("main.go", fmt.Sprintf(runner, &table))
	b.run(nil, "go", "build", "-o", "runner.exe", ".")
	return b
}

// execute returns the results of compiled Go.
func (b batch) execute(calls []call) []support.Result {
	var results []support.Result
	output := b.run(must(json.Marshal(calls))(b.t), filepath.Join(b.dir, "runner.exe"))
	if err := json.Unmarshal(output, &results); err != nil {
		b.t.Fatal(err)
	}
	return results
}

func harnessName(program int) string { return fmt.Sprint("ProveP", program) }

// expected returns the compiler's result for each case of each program.
func (b batch) expected() [][]support.Result {
	var calls []call
	for i, p := range b.programs {
		for _, c := range p.Cases {
			calls = append(calls, call{i, c})
		}
	}
	return slices.Collect(slices.Chunk(b.execute(calls), len(b.programs[0].Cases)))
}

// harnesses returns a harness for each program, which calls it on symbolic inputs.
//
//   - "agrees" says that the first case has no other result than the compiler's.
//   - "possible" says that it has that one, so its path was not lost.
//   - "free" makes the solver choose inputs of its own, and claim their result.
//   - "as_claimed" lets the interpreter say whether a result is the right one.
func (b batch) harnesses(expected [][]support.Result) string {
	var out strings.Builder
	fmt.Fprintf(&out, `package harnesses
import (%q; %q; %q)
func claimed(p *prove.P) (r support.Result) {
	for i := range r { r[i] = prove.Any[uint64](p, "claimed") }
	return r
}
`, checkoutPath+"/prove", scratchPath+"/programs", supportPath)
	for i, p := range b.programs {
		fmt.Fprintf(&out, `func %s(p *prove.P) {
a, b, count, text := prove.Any[%s](p, "a"), prove.Any[%s](p, "b"), p.Int("count", %d, %d), p.String("text", 0, %d)
got := programs.P%d(a, b, count, text)
`, harnessName(i), p.A, p.B, randprog.MinCount, randprog.MaxCount, randprog.MaxText, i)
		c := p.Cases[0]
		fmt.Fprintf(&out, "first := a == %s && b == %s && count == %d && text == %q\nok := got == %#v\n",
			p.A.Literal(c.A), p.B.Literal(c.B), c.Count, c.Text, expected[i][0])
		if !p.Open {
			out.WriteString(`p.Assert("agrees", !first || ok);`)
		}
		out.WriteString(`p.Cover("possible", first && ok)
ok = claimed(p) == got
p.Note("as_claimed", ok)
p.Cover("free", ok && a > 2 && b != 0 && count > 1 && len(text) > 1)
}
`)
	}
	return out.String()
}

// inputsOf returns a case and its result as inputs of a program's harness.
func inputsOf(p randprog.Program, c randprog.Case, claimed support.Result) []witness.Input {
	inputs := []witness.Input{
		{Name: "a", Int: p.A.Literal(c.A)}, {Name: "b", Int: p.B.Literal(c.B)},
		{Name: "count", Int: strconv.Itoa(c.Count)}, witness.BytesInput("text", c.Text),
	}
	for i, n := range claimed {
		inputs = append(inputs, witness.Input{Name: witness.Numbered("claimed", i+1), Int: strconv.FormatUint(n, 10)})
	}
	return inputs
}

// claimOf returns the case and the result in a witness of "free".
func claimOf(t *testing.T, w *witness.Witness) (c randprog.Case, claimed support.Result) {
	bits := func(i int) uint64 {
		if n, err := strconv.ParseInt(w.Inputs[i].Int, 10, 64); err == nil {
			return uint64(n)
		}
		return must(strconv.ParseUint(w.Inputs[i].Int, 10, 64))(t)
	}
	for i := range claimed {
		claimed[i] = bits(4 + i)
	}
	return randprog.Case{A: bits(0), B: bits(1), Count: int(bits(2)), Text: w.Inputs[3].Bytes()}, claimed
}
