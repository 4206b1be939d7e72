package relayloop

import "github.com/checkrelay/checkrelay/prove"

// A rule reads the invariant in one of two ways. Before an event it draws each
// field from the values allowed; afterwards it checks that the field has one of
// them. As both come from one text, the induction cannot start from fewer states
// than it ends in.
type rule struct {
	p      *prove.P // set for drawing
	broken bool
}

// within allows lo to hi.
func within[T ~int | ~int64](r *rule, name string, field *T, lo, hi T) {
	if r.p != nil {
		*field = T(r.p.Int(name, int(lo), int(hi)))
		return
	}
	r.require(lo <= *field && *field <= hi)
}

// exactly allows one value.
func exactly[T comparable](r *rule, field *T, value T) {
	if r.p != nil {
		*field = value
		return
	}
	r.require(*field == value)
}

// onlyIf allows false, and true if allowed.
func (r *rule) onlyIf(name string, field *bool, allowed bool) {
	if r.p != nil {
		*field = r.p.Bool(name) && allowed
		return
	}
	r.require(!*field || allowed)
}

// require is for what is not a range. The drawer assumes that nothing is broken.
func (r *rule) require(ok bool) { r.broken = r.broken || !ok }
