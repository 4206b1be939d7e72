package randprog

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

type generator struct {
	*rand.Rand
	a, b, element Type
	open          bool
	chosen        []feature
	names         int // of variables so far
}

// A scope is where a statement or an expression stands.
type scope struct {
	depth      int // of blocks
	size       int // how many more levels an expression may have
	inLoop     bool
	inFunction bool
	variables  []string
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

// newGenerator chooses a few features, so that their statements meet often.
func newGenerator(rng *rand.Rand) *generator {
	g := &generator{Rand: rng, chosen: []feature{core}}
	g.a, g.b, g.element = pick(g, Types...), pick(g, Types...), pick(g, Types...)
	g.open = g.IntN(8) == 0
	for _, i := range g.Perm(len(features))[:1+g.IntN(3)] {
		g.chosen = append(g.chosen, features[i])
	}
	return g
}

func (g *generator) program() Program {
	p := Program{A: g.a, B: g.b}
	var declarations, observations string
	slot := 1 // the first is for the panic
	for _, f := range g.chosen {
		declarations += f.declarations + "\n"
		p.Open = p.Open || g.open && f.open != nil
		for _, observation := range f.observations {
			observations += fmt.Sprintf("out[%d] = %s\n", slot, observation)
			slot++
		}
	}
	// A deferred call sees the state at a panic, but moves every variable to the heap.
	if g.IntN(2) == 0 {
		declarations, observations = declarations+"defer func() {\n"+observations+"}()\n", ""
	}
	p.prologue = "defer func() { out[0] = Classify(recover()) }()\n" + g.expand(declarations, scope{}).text
	p.epilogue = g.expand(observations, scope{}).text
	p.body = g.block(scope{size: 2}, 4+g.IntN(5))
	return p
}

func (g *generator) block(s scope, length int) []statement {
	block := make([]statement, length)
	for i := range block {
		block[i] = g.expand(g.template(s), s)
	}
	return block
}

var opensBlock = regexp.MustCompile(`\$[BLF]`)

func (g *generator) template(s scope) string {
	const maxDepth = 2
	switch roll := g.IntN(16); {
	case roll < 3 && s.inLoop:
		return pick(g, "if $c { break }", "if $c { continue }")
	case roll == 3 && !s.inFunction && s.depth > 0:
		return "if $c { return }"
	case roll == 4:
		return "a = " + g.integer(g.a, s)
	case roll == 5:
		return "b = " + g.integer(g.b, s)
	}
	for {
		f := pick(g, g.chosen...)
		options := f.statements
		if !s.inFunction {
			options = slices.Concat(options, f.calls)
		}
		if g.open && f.open != nil && g.IntN(3) == 0 {
			options = f.open
		}
		if len(options) == 0 {
			continue
		}
		if text := pick(g, options...); s.depth < maxDepth || !opensBlock.MatchString(text) {
			return text
		}
	}
}

var placeholder = regexp.MustCompile(`\$.`)

func (g *generator) expand(template string, s scope) statement {
	var result statement
	inner := s
	inner.depth++
	if strings.Contains(template, "$v") {
		g.names++
		inner.variables = append(slices.Clip(s.variables), fmt.Sprint("v", g.names))
	}
	result.text = placeholder.ReplaceAllStringFunc(template, func(name string) string {
		body := inner
		switch name {
		case "$v":
			return inner.variables[len(inner.variables)-1]
		case "$L":
			body.inLoop = true
		case "$F":
			body.inLoop, body.inFunction = false, true
		case "$B":
		default:
			return g.operand(name, s)
		}
		result.blocks = append(result.blocks, g.block(body, 1+g.IntN(2)))
		return "%s"
	})
	return result
}

func (g *generator) operand(name string, s scope) string {
	switch name {
	case "$E":
		return g.element.Name
	case "$#":
		return pick(g, "0", "1")
	case "$x":
		return pick(g, "e0", "e1")
	case "$e":
		return g.integer(g.element, s)
	case "$c":
		return "(" + g.condition(s) + ")"
	case "$i":
		return "(int(" + g.leaf(s) + ") & 3)"
	case "$j":
		return pick(g, "count", "(int("+g.leaf(s)+") % 6)")
	case "$k":
		return "(byte(" + g.leaf(s) + ") & 3)"
	}
	panic("randprog: no placeholder " + name)
}

// leaf returns an expression of some integer type. It is never a constant, so the
// compiler cannot refuse what is built on it.
func (g *generator) leaf(s scope) string {
	if len(s.variables) > 0 && g.IntN(3) == 0 {
		return pick(g, s.variables...)
	}
	options := pick(g, g.chosen...).integers
	if s.size <= 0 || options == nil {
		options = core.integers
	}
	s.size = 0
	return g.expand(pick(g, options...), s).text
}

func (g *generator) integer(t Type, s scope) string {
	if s.size <= 0 || g.IntN(3) == 0 {
		s.size++
		return fmt.Sprintf("%s(%s)", t, g.leaf(s))
	}
	s.size--
	x := g.integer(t, s)
	constant := func() string { return t.Literal(t.Sample(g.Rand)) }
	switch g.IntN(10) {
	case 0:
		return fmt.Sprintf("(%s%s)", pick(g, "-", "^"), x)
	case 1:
		return fmt.Sprintf("%s(%s)", t, g.integer(pick(g, Types...), s))
	case 2:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), x, g.integer(t, s))
	case 3:
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "<<", ">>"), pick(g, "count", "1", "3", fmt.Sprint(t.Bits-1), "uint8(b)"))
	case 4:
		// Wide products and quotients of two unknowns would only test the solver's patience.
		y := fmt.Sprint(1 + g.IntN(10))
		if t.Bits == 8 {
			y = g.integer(t, s)
		}
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "*", "/", "%"), y)
	case 5, 6:
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "+", "-", "&", "|", "^", "&^"), constant())
	}
	return fmt.Sprintf("(%s %s %s)", x, pick(g, "+", "+", "-", "-", "&", "|", "^"), g.integer(t, s))
}

func (g *generator) condition(s scope) string {
	s.size--
	options := pick(g, g.chosen...).conditions
	switch roll := g.IntN(8); {
	case roll == 0 && s.size >= 0:
		return fmt.Sprintf("(%s) %s !(%s)", g.condition(s), pick(g, "&&", "||"), g.condition(s))
	case roll < 4 && options != nil:
		return g.expand(pick(g, options...), s).text
	case roll == 4:
		return g.leaf(s) + "&1 == 0"
	}
	t := pick(g, g.element, g.a, g.b)
	return fmt.Sprintf("%s %s %s", g.integer(t, s), pick(g, "<", "<=", ">", ">=", "==", "!="), g.integer(t, s))
}
