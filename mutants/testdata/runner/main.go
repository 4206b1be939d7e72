// Runner runs one harness, on a mutant and on the original, for the tests two folders up.
//
//	runner replay MUTANT < witness.json
//	runner search MUTANT OBLIGATION NOTE
//
// It prints the two outcomes as JSON. The mutant's is null if a search finds nothing.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"slices"

	"github.com/checkrelay/checkrelay/internal/native"
	"github.com/checkrelay/checkrelay/internal/witness"
	"github.com/checkrelay/checkrelay/prove"
)

type pair struct{ original, mutant func(*prove.P) }

// harnesses is filled in by a file that the tests generate.
var harnesses = map[string]pair{}

// The seed and the number of cases are those of prove.Check.
const seed, cases = 0, 2000

func main() {
	h := harnesses[os.Args[2]]
	original := func(r *native.Run) { h.original((*prove.P)(r)) }
	mutant := func(r *native.Run) { h.mutant((*prove.P)(r)) }

	var result struct{ Mutant, Original *native.Outcome }
	if os.Args[1] == "search" {
		obligation, note := os.Args[3], os.Args[4]
		result.Mutant = native.Search(mutant, seed, cases, func(o *native.Outcome) bool {
			return o.Violates(obligation) && (note == "" || slices.Contains(o.Noted, note))
		}).Found
		if result.Mutant != nil {
			result.Original = native.Replay(original, &witness.Witness{Inputs: result.Mutant.Inputs()})
		}
	} else {
		data, err := io.ReadAll(os.Stdin)
		if err != nil {
			log.Fatal(err)
		}
		w, err := witness.Decode(data)
		if err != nil {
			log.Fatal(err)
		}
		result.Mutant, result.Original = native.Replay(mutant, w), native.Replay(original, w)
	}
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}
