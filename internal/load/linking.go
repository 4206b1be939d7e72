package load

import (
	"cmp"
	"maps"
	"slices"
)

// Go's rule for the order of packages counts every import. The linker leaves out the
// packages that have nothing to initialise, so their importers may come sooner, and it
// sorts by a symbol's name instead of the path. Whether a package has anything to
// initialise is up to the optimiser, unless it imports the run time.

// imports gives each unit with all that it imports, however indirectly.
type imports map[*unit]map[*unit]bool

func (known imports) of(u *unit) map[*unit]bool {
	if known[u] == nil {
		all := map[*unit]bool{u: true}
		for _, direct := range u.imports {
			maps.Copy(all, known.of(direct))
		}
		known[u] = all
	}
	return known[u]
}

// mayOvertake reports whether the linker may put second before first, against Go's rule.
// It tries what favours second most: to leave out all that only second waits for, and
// then what both wait for too.
func (known imports) mayOvertake(second, first *unit) bool {
	if known.of(second)[first] {
		return false
	}
	for _, keepShared := range []bool{true, false} {
		waiting := maps.Clone(known.of(first))
		for u := range known.of(second) {
			waiting[u] = u == second || keepShared && waiting[u] || known.needsRuntime(u)
		}
		maps.DeleteFunc(waiting, func(_ *unit, kept bool) bool { return !kept })
		for waiting[first] && waiting[second] {
			delete(waiting, known.next(waiting))
		}
		if waiting[first] {
			return true
		}
	}
	return false
}

// next returns the unit that the linker takes first of those that are waiting.
func (known imports) next(waiting map[*unit]bool) *unit {
	symbol := func(u *unit) string { return u.path + "..inittask" }
	sorted := slices.SortedFunc(maps.Keys(waiting), func(a, b *unit) int { return cmp.Compare(symbol(a), symbol(b)) })
	return sorted[slices.IndexFunc(sorted, func(u *unit) bool {
		return !slices.ContainsFunc(sorted, func(other *unit) bool { return other != u && known.of(u)[other] })
	})]
}

func (known imports) needsRuntime(u *unit) bool {
	for imported := range known.of(u) {
		if imported.path == "runtime" {
			return true
		}
	}
	return false
}

// A contest finds the variables that two packages may change in an order that is up to the linker.
type contest struct {
	known    imports
	touchers map[member][]*unit
	open     map[[2]*unit]bool
}

func newContest() *contest { return &contest{imports{}, map[member][]*unit{}, map[[2]*unit]bool{}} }

// rival notes that u may change v, and returns an earlier such package that u may overtake, or nil.
func (c *contest) rival(v member, u *unit) *unit {
	earlier := c.touchers[v]
	if u.standard || slices.Contains(earlier, u) {
		return nil
	}
	c.touchers[v] = append(earlier, u)
	for _, first := range earlier {
		pair := [2]*unit{first, u}
		if _, seen := c.open[pair]; !seen {
			c.open[pair] = c.known.mayOvertake(u, first)
		}
		if c.open[pair] {
			return first
		}
	}
	return nil
}
