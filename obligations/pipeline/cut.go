package pipeline

import (
	"unicode/utf8"

	"github.com/checkrelay/checkrelay/impl/tool/core"
	model "github.com/checkrelay/checkrelay/model/pipeline"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveCut cuts any text of up to 1 GiB at any limit.
func ProveCut(p *prove.P) {
	p.Suggest("é", "語", "😀", "\xe8\xaa", "\x80")
	text := p.String("text", 0, 1<<30)
	limit := p.Int("limit", 0, len(text)+8)

	kept := core.Cut(text, limit)

	p.Assert("within_limit", len(kept) <= limit)
	p.Assert("whole_if_it_fits", len(text) > limit || len(kept) == len(text))
	p.Assert("loses_under_a_character", len(text) <= limit || limit-len(kept) < utf8.UTFMax)
	if len(kept) > 0 {
		// A character has at most four bytes, so only the last three kept can start a split one.
		at := p.Int("position", 0, len(kept)-1)
		p.Assert("keeps_a_prefix", kept[at] == text[at])
		back := p.Int("back", 1, min(len(kept), utf8.UTFMax-1))
		_, size := utf8.DecodeRuneInString(text[len(kept)-back:])
		p.Assert("splits_no_character", size <= back)
	}
	p.Cover("backs_up_three_bytes", len(text) > limit && len(kept) == limit-3)
}

// ProveCutIsLongest compares the cut with the model's, which reads the text from its start.
func ProveCutIsLongest(p *prove.P) {
	p.Suggest("é", "語", "😀", "\xe8\xaa", "\x80")
	text, limit := p.String("text", 0, 8), p.Int("limit", -1, 9)
	p.Assert("agrees_with_model", len(core.Cut(text, limit)) == model.Kept(text, limit))
}
