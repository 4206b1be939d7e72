// Package proposal holds the obligations of impl/proposal/core, through which
// every decision passes.
package proposal

import (
	"github.com/checkrelay/checkrelay/impl/proposal/core"
	model "github.com/checkrelay/checkrelay/model/proposal"
	"github.com/checkrelay/checkrelay/prove"
)

// The bounds of the proofs about one card.
const (
	maxSlices    = 3
	maxVerdicts  = 3
	maxPartBytes = 1 << 10 // of a lead, a text, a trail or an amendment
)

// ProveVerdicts compares any verdicts on any card with the model's table.
func ProveVerdicts(p *prove.P) {
	slices, modelSlices := anyCard(p)
	var verdicts [maxVerdicts]core.Verdict
	var modelVerdicts [maxVerdicts]model.Verdict
	for i := range verdicts {
		// Any int at all; the second draw only helps random testing to hit a slice.
		index := prove.Any[int](p, "index")
		if !p.Bool("index_is_wild") {
			index = p.Int("small_index", 0, maxSlices-1)
		}
		verdicts[i] = core.Verdict{Slice: index, Amend: p.Bool("amend"), Text: p.String("amendment", 0, maxPartBytes)}
		modelVerdicts[i] = model.Verdict(verdicts[i])
	}
	count := p.Int("verdicts", 0, maxVerdicts)

	text, refusal := core.Resolve(slices, verdicts[:count])

	allowed := model.Allowed(modelSlices, modelVerdicts[:count])
	p.Assert("refused_exactly_as_the_table_says", (refusal.Reason == core.None) == allowed)
	if refusal.Reason != core.None {
		p.Assert("refusal_names_a_verdict", 0 <= refusal.Index && refusal.Index < count)
	} else if allowed {
		p.AssertEqual("text_is_the_models", []byte(text), []byte(model.Result(modelSlices, modelVerdicts[:count])))
	}
	p.Cover("every_slice_decided", allowed && count == maxSlices && verdicts[0].Amend)
}

// ProveWholeCard accepts all of any card, and none of it.
func ProveWholeCard(p *prove.P) {
	slices, _ := anyCard(p)
	var before, after string
	all := make([]core.Verdict, 0, maxSlices)
	for i, slice := range slices {
		if slice.Kind != core.Insert {
			before += slice.Lead + slice.Text + slice.Trail
		}
		if slice.Kind != core.Delete {
			after += slice.Lead + slice.Text + slice.Trail
		}
		if slice.Kind != core.Same {
			all = append(all, core.Verdict{Slice: i})
		}
	}
	accepted, acceptRefusal := core.Resolve(slices, all)
	rejected, rejectRefusal := core.Resolve(slices, nil)
	p.Assert("never_refused", acceptRefusal.Reason == core.None && rejectRefusal.Reason == core.None)
	p.AssertEqual("accepting_all_gives_after", []byte(accepted), []byte(after))
	p.AssertEqual("accepting_nothing_gives_before", []byte(rejected), []byte(before))
	p.Cover("texts_differ", len(before) > 0 && len(after) > len(before))
}

func anyCard(p *prove.P) ([]core.Slice, []model.Slice) {
	var slices [maxSlices]core.Slice
	var modelSlices [maxSlices]model.Slice
	for i := range slices {
		s := core.Slice{
			Kind:  [...]core.Kind{core.Same, core.Delete, core.Insert}[p.Int("kind", 0, 2)],
			Lead:  p.String("lead", 0, maxPartBytes),
			Text:  p.String("text", 0, maxPartBytes),
			Trail: p.String("trail", 0, maxPartBytes),
		}
		slices[i] = s
		modelSlices[i] = model.Slice{InBefore: s.Kind != core.Insert, InAfter: s.Kind != core.Delete, Lead: s.Lead, Text: s.Text, Trail: s.Trail}
	}
	count := p.Int("slices", 0, maxSlices)
	return slices[:count], modelSlices[:count]
}
