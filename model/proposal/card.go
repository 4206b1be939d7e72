// Package proposal specifies what verdicts make of a card, what cards make of a
// document, and what a history of offers and decisions leaves. It is written to
// be read, and shares nothing with impl/proposal.
package proposal

// A Slice is one sentence of a card. It is unchanged if it is in both texts.
type Slice struct {
	InBefore, InAfter bool
	Lead, Text, Trail string
}

// A Verdict accepts a slice or, with Amend, gives it another text.
type Verdict struct {
	Slice int
	Amend bool
	Text  string
}

// Allowed reports whether each verdict names a slice that no other names, and
// either accepts a change or amends an insert.
func Allowed(slices []Slice, verdicts []Verdict) bool {
	for i, verdict := range verdicts {
		fits := false
		for at, slice := range slices {
			isInsert, isDelete := !slice.InBefore, !slice.InAfter
			if at == verdict.Slice && (isInsert || (isDelete && !verdict.Amend)) {
				fits = true
			}
		}
		for _, earlier := range verdicts[:i] {
			fits = fits && earlier.Slice != verdict.Slice
		}
		if !fits {
			return false
		}
	}
	return true
}

// Result returns the text that allowed verdicts give: a slice that is named is as
// the proposal has it, and any other as the document does.
func Result(slices []Slice, verdicts []Verdict) string {
	result := ""
	for at, slice := range slices {
		present, text := slice.InBefore, slice.Text
		for _, verdict := range verdicts {
			if verdict.Slice == at {
				present = slice.InAfter
			}
			if verdict.Slice == at && verdict.Amend {
				text = verdict.Text
			}
		}
		if present {
			result += slice.Lead + text + slice.Trail
		}
	}
	return result
}

// An Edit replaces the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Overlaps reports whether two spans do more than touch.
func (e Edit) Overlaps(other Edit) bool { return e.Start < other.End && other.Start < e.End }

// Growth is how far an edit moves the bytes after it.
func (e Edit) Growth() int { return len(e.Text) - (e.End - e.Start) }
