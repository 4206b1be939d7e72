// Package ledger holds the obligations of impl/ledger/chain, the core that judges
// every line of a ledger and decides which calls recovery closes.
package ledger

import (
	"github.com/checkrelay/checkrelay/impl/ledger/chain"
	model "github.com/checkrelay/checkrelay/model/ledger"
	"github.com/checkrelay/checkrelay/prove"
)

// ProveLineCheck is about one step from any cursor, and so holds along a chain
// of any length. The line's hash is any 32 bytes.
func ProveLineCheck(p *prove.P) {
	before := chain.Cursor{Next: prove.Any[uint64](p, "count"), Prev: anyHash(p, "last_hash")}
	line := anyEnvelope(p, before)
	hash := anyHash(p, "hash")

	after := before
	verdict := after.Step(&line, hash)

	want := model.FirstFault(model.Line{
		Parsed: line.Parsed, Version: line.Version, Seq: line.Seq, Prev: line.Prev, PrevIsHash: line.PrevIsHash,
		Known: line.Known, Ignorable: line.Ignorable, Canonical: line.Canonical,
	}, before.Next, before.Prev)
	admitted := verdict == chain.Accepted || verdict == chain.Ignored
	p.Assert("accepted_exactly_when_model_accepts", admitted == (want == model.None))
	p.Assert("faults_in_order", faultOf(verdict) == want)
	if admitted {
		p.Assert("accepted_line_advances", after.Next == before.Next+1 && after.Prev == hash)
		p.Assert("only_unknown_kinds_ignored", (verdict == chain.Ignored) == !line.Known)
	} else {
		p.Assert("refused_line_changes_nothing", after == before)
	}
	p.Cover("ignored_line", verdict == chain.Ignored)
	p.Cover("known_kind_with_ig", verdict == chain.Accepted && line.Ignorable)
	p.Cover("last_fault", verdict == chain.NotCanonical)
	p.Note("ignored", verdict == chain.Ignored)
}

func anyHash(p *prove.P, name string) chain.Hash {
	return chain.Hash(p.Bytes(name, 32, 32))
}

// anyEnvelope returns any envelope at all. The extra choices of the right value
// exclude nothing; they let random testing get past the first checks.
func anyEnvelope(p *prove.P, at chain.Cursor) chain.Envelope {
	line := chain.Envelope{
		Parsed:     p.Bool("parsed"),
		Version:    prove.Any[uint64](p, "v"),
		Seq:        prove.Any[uint64](p, "seq"),
		Prev:       anyHash(p, "prev"),
		PrevIsHash: p.Bool("prev_is_hash"),
		Known:      p.Bool("known"),
		Ignorable:  p.Bool("ig"),
		Canonical:  p.Bool("canonical"),
	}
	if p.Bool("v_is_small") {
		line.Version = uint64(p.Int("small_v", 1, 3))
	}
	if p.Bool("seq_is_right") {
		line.Seq = at.Next
	}
	if p.Bool("prev_is_right") {
		line.Prev, line.PrevIsHash = at.Prev, true
	}
	return line
}

func faultOf(verdict chain.Verdict) model.Fault {
	switch verdict {
	case chain.Accepted, chain.Ignored:
		return model.None
	case chain.Malformed:
		return model.Malformed
	case chain.NewerVersion:
		return model.NewerVersion
	case chain.WrongPrev:
		return model.WrongPrev
	case chain.WrongSeq:
		return model.WrongSeq
	case chain.UnknownKind:
		return model.UnknownKind
	case chain.NotCanonical:
		return model.NotCanonical
	}
	panic("not a verdict")
}
