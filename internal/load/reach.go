package load

import (
	"go/ast"
	"iter"

	"github.com/checkrelay/checkrelay/internal/lower/model"
)

// A need says how much of a declaration is kept.
type need byte

const (
	dropped  need = iota
	declared      // its type alone
	checked       // its body too, but only so that errors in it are found
	executed      // its body, and all that this may run
)

// A member is a declaration as part of one unit.
type member struct {
	unit *unit
	*decl
}

// A reach works out which declarations some roots need, by following names.
type reach struct {
	*Workspace
	linked []*unit
	err    error

	needs    map[member]need
	queue    []member
	selected map[string]bool     // the names after a dot in code that may run
	dormant  map[string][]member // methods of types that may have values, until their name is selected

	indexes map[*unit]*index
	writers map[*unit]map[member][]member // for each package's steps: a variable to the steps that touch it
}

func (w *Workspace) newReach(roots ...*unit) *reach {
	return &reach{
		Workspace: w, linked: linked(roots),
		needs: map[member]need{}, selected: map[string]bool{}, dormant: map[string][]member{},
		indexes: map[*unit]*index{}, writers: map[*unit]map[member][]member{},
	}
}

// indexOf returns u's index. If that fails, it notes the error and returns an empty one.
func (r *reach) indexOf(u *unit) *index {
	if r.indexes[u] == nil {
		x, err := r.index(u)
		if err != nil {
			r.err, x = err, &index{}
		}
		r.indexes[u] = x
	}
	return r.indexes[u]
}

// keepAll keeps the declarations of u for which wanted is true.
func (r *reach) keepAll(u *unit, n need, wanted func(*decl) bool) {
	for _, d := range r.indexOf(u).decls {
		if wanted(d) {
			r.keep(member{u, d}, n)
		}
	}
}

func everything(*decl) bool { return true }

func (r *reach) keep(m member, n need) {
	if !m.runs(m.unit) {
		n = declared
	}
	if r.needs[m] < n {
		r.needs[m] = n
		r.queue = append(r.queue, m)
	}
}

func (r *reach) follow() {
	for len(r.queue) > 0 {
		m := r.queue[0]
		r.queue = r.queue[1:]
		n := r.needs[m]
		r.followNames(m, m.head(), n)
		if n >= checked {
			r.followNames(m, m.body(), n)
		}
		if m.typeSpec != nil {
			r.followMethods(m, n)
		}
		if m.varSpec != nil && n == executed {
			for _, step := range r.stepsTouching(m) {
				r.keep(step, executed)
			}
		}
	}
}

func (r *reach) followNames(m member, found *mentions, n need) {
	if n != executed {
		n = declared
	}
	for target := range r.resolve(m, found, func(*unit, bool) bool { return true }) {
		r.keep(target, n)
	}
	if n != executed {
		return
	}
	for selected := range found.selected {
		r.wake(selected)
	}
	if found.selected["Format"] && m.unit.path == "fmt" {
		// The lowering looks into these for side effects.
		for _, method := range model.FormattingMethods {
			r.wake(method)
		}
	}
}

// wake keeps the methods of one name, from now on.
func (r *reach) wake(name string) {
	r.selected[name] = true
	for _, method := range r.dormant[name] {
		r.keep(method, executed)
	}
	delete(r.dormant, name)
}

// followMethods keeps every method's signature, since they decide which interfaces the type implements.
func (r *reach) followMethods(m member, n need) {
	for _, d := range r.indexOf(m.unit).methods[m.names[0]] {
		method, name := member{m.unit, d}, d.names[0]
		if m.unit.path == ProvePath && !ast.IsExported(name) {
			continue // their signatures would lead to rapid and testing
		}
		r.keep(method, declared)
		if n == executed && r.selected[name] {
			r.keep(method, executed)
		} else if n == executed {
			r.dormant[name] = append(r.dormant[name], method)
		}
	}
}

// resolve yields the declarations that names found in m may stand for, each with
// whether it is assigned to. It looks into other packages only if enter allows it.
func (r *reach) resolve(m member, found *mentions, enter func(u *unit, assigned bool) bool) iter.Seq2[member, bool] {
	return func(yield func(member, bool) bool) {
		scopes := map[string][]*unit{"": {m.unit}}
		for _, spec := range m.syntax.Imports {
			if u, qualifier := r.importOf(m.unit, spec); u != nil && u.path != "unsafe" {
				scopes[qualifier] = append(scopes[qualifier], u)
			}
		}
		for n, assigned := range found.names {
			for _, u := range scopes[n.qualifier] {
				if u != m.unit && (!ast.IsExported(n.name) || !enter(u, assigned)) {
					continue
				}
				if d := r.indexOf(u).byName[n.name]; d != nil && !yield(member{u, d}, assigned) {
					return
				}
			}
		}
	}
}

// importOf returns the package that spec imports, or nil, and the qualifier of its names.
func (g *graph) importOf(from *unit, spec *ast.ImportSpec) (*unit, string) {
	u := g.imported(from, importPath(spec))
	switch {
	case u == nil:
		return nil, ""
	case spec.Name == nil:
		return u, u.name
	case spec.Name.Name == ".":
		return u, ""
	}
	return u, spec.Name.Name
}

// stepsTouching returns the init functions and the initialisers with calls that
// may change the variable v, or what it points to.
//
// Code can only change what it reaches from a variable that it names, itself or
// through the functions, types and variables that it names. The standard library is
// trusted to leave other packages' variables alone, so names are not followed into it.
func (r *reach) stepsTouching(v member) []member {
	steps := r.writersIn(v.unit)[v]
	if v.unit.standard && !ast.IsExported(v.names[0]) {
		return steps
	}
	for _, u := range r.linked {
		if u != v.unit && !u.standard && !u.outside {
			steps = append(steps[:len(steps):len(steps)], r.writersIn(u)[v]...)
		}
	}
	return steps
}

func (r *reach) writersIn(u *unit) map[member][]member {
	if r.writers[u] != nil {
		return r.writers[u]
	}
	writers := map[member][]member{}
	for _, d := range r.indexOf(u).decls {
		if step := (member{u, d}); d.runs(u) && d.hasEffects() {
			for _, v := range r.touchedBy(step) {
				writers[v] = append(writers[v], step)
			}
		}
	}
	r.writers[u] = writers
	return writers
}

func (r *reach) touchedBy(step member) (variables []member) {
	seen := map[member]bool{}
	var visit func(m member)
	visit = func(m member) {
		if seen[m] {
			return
		}
		seen[m] = true
		if m.varSpec != nil {
			variables = append(variables, m)
		}
		if m.unit != step.unit && (m.unit.standard || m.unit.outside) {
			return
		}
		for _, found := range []*mentions{m.head(), m.body()} {
			for target, assigned := range r.resolve(m, found, func(u *unit, assigned bool) bool {
				// Of an outside package only error values are known, and reading those changes nothing.
				return assigned || !u.outside
			}) {
				if assigned || !target.isErrorValue() {
					visit(target)
				}
			}
		}
		if m.typeSpec != nil {
			for _, d := range r.indexOf(m.unit).methods[m.names[0]] {
				visit(member{m.unit, d})
			}
		}
	}
	visit(step)
	return variables
}
