package term

// Not returns the negation of x.
func (g *Graph) Not(x *Term) *Term {
	switch x.Op {
	case Const:
		return Bool(x == False)
	case Not:
		return x.Args[0]
	}
	return g.boolean(Term{Op: Not, Args: []*Term{x}})
}

// Opposite reports whether x is plainly the negation of y.
func Opposite(x, y *Term) bool {
	return x.Op == Not && x.Args[0] == y || y.Op == Not && y.Args[0] == x
}

// And returns the conjunction of x and y.
func (g *Graph) And(x, y *Term) *Term {
	x, y = ordered(x, y)
	switch {
	case x == False || y == False || Opposite(x, y):
		return False
	case y == True || x == y:
		return x
	}
	for _, pair := range [2][2]*Term{{x, y}, {y, x}} {
		if simpler := g.absorb(pair[0], pair[1]); simpler != nil {
			return simpler
		}
	}
	return g.boolean(Term{Op: And, Args: []*Term{x, y}})
}

// Conjunction returns "x and y" exactly as written. Unlike that of And, its shape does
// not depend on which terms were made after x and y.
func (g *Graph) Conjunction(x, y *Term) *Term { return g.boolean(Term{Op: And, Args: []*Term{x, y}}) }

// absorb simplifies "x and y" where y mentions x, or returns nil. These are the shapes
// that arise when the two sides of a branch meet again.
func (g *Graph) absorb(x, y *Term) *Term {
	if y.Op == And {
		for _, part := range y.Args {
			if part == x {
				return y
			}
			if Opposite(part, x) {
				return False
			}
		}
	}
	if y.Op == Not && y.Args[0].Op == And {
		parts := y.Args[0].Args
		for i, part := range parts {
			if part == x {
				return g.And(x, g.Not(parts[1-i]))
			}
			if Opposite(part, x) {
				return x
			}
		}
	}
	return nil
}

// Or returns the disjunction of x and y.
func (g *Graph) Or(x, y *Term) *Term {
	switch {
	case x == False:
		return y
	case y == False:
		return x
	}
	return g.Not(g.And(g.Not(x), g.Not(y)))
}

// Ite returns x where cond holds and y elsewhere, for two integers or two booleans.
func (g *Graph) Ite(cond, x, y *Term) *Term {
	switch {
	case cond == True || Same(x, y):
		return x
	case cond == False:
		return y
	case cond.Op == Not:
		return g.Ite(cond.Args[0], y, x)
	case x.Op == Ite && x.Args[0] == cond:
		return g.Ite(cond, x.Args[1], y)
	case y.Op == Ite && y.Args[0] == cond:
		return g.Ite(cond, x, y.Args[2])
	case !x.IsBool:
		return g.integer(Term{
			Op: Ite, Args: []*Term{cond, x, y}, Interval: x.Hull(y.Interval),
			enumerated: x.enumerated && y.enumerated,
		})
	case x == True || x == cond:
		return g.Or(cond, y)
	case x == False || Opposite(x, cond):
		return g.And(g.Not(cond), y)
	case y == False || y == cond:
		return g.And(cond, x)
	case y == True || Opposite(y, cond):
		return g.Or(g.Not(cond), x)
	}
	return g.boolean(Term{Op: Ite, Args: []*Term{cond, x, y}})
}
