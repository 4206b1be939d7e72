package randprog

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"testing"
)

// TestProgramsCompile also covers reductions, which only a disagreement would otherwise bring to the compiler.
func TestProgramsCompile(t *testing.T) {
	support, err := os.ReadFile("../support/support.go")
	if err != nil {
		t.Fatal(err)
	}
	check := func(seed uint64, p Program) {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "", string(support)+p.Source("P"), 0)
		if err == nil {
			_, err = new(types.Config).Check("", positions, []*ast.File{file}, nil)
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p.Source("P"))
		}
	}
	for seed := range uint64(300) {
		p := New(seed)
		if p.Source("P") != New(seed).Source("P") {
			t.Fatalf("seed %d gives two programs", seed)
		}
		check(seed, p)
		if seed < 10 {
			for _, smaller := range p.Reductions() {
				check(seed, smaller)
			}
		}
	}
}
