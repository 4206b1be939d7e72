package randprog

// A feature is a part of the language, as templates. In them
//
//	$E  is the element type of the program    $e  an expression of that type
//	$x  a variable of that type               $c  a condition
//	$i  an int in 0..3                        $j  an int that is often out of range
//	$k  a byte with few values                $#  0 or 1, as in s$# for s0 or s1
//	$B  a block                               $L  the body of a loop
//	$F  the body of a function                $v  a variable of type $E for the blocks
//
// Expressions have no effects but panics, and a call that has effects is alone on the
// right of its statement, so no result depends on the order of evaluation.
type feature struct {
	declarations string
	observations []string // of type uint64
	integers     []string // expressions of some integer type
	conditions   []string
	statements   []string
	calls        []string // statements that must stay out of function bodies, lest they recurse
	open         []string // statements whose effect Go leaves open
}

var core = feature{
	declarations: "e0, e1, flag := $E(a), $E(b)+$E(count), len(text) > 1",
	observations: []string{"uint64(a)", "uint64(b)", "uint64(e0)", "uint64(e1)", "Bit(flag)"},
	integers:     []string{"a", "b", "e0", "e1", "count"},
	conditions:   []string{"flag", "count > 1"},
	statements: []string{
		"$x = $e", "$x += $e", "$x -= $e", "$x ^= $e", "$x++", "e0, e1 = e1, $e", "flag = $c",
		"if $c {$B}", "if $c {$B} else {$B}", "if $v := $e; $c { _ = $v; $B}",
		"switch $i { case 0:$B case 1, 2:$B default:$B}",
		"switch { case $c:$B fallthrough; case $c:$B}",
	},
}

var features = []feature{
	{ // loops
		statements: []string{
			"for range count {$L}",
			"for i := range $i { $v := $E(i); _ = $v; $L}",
			"for i, end := 3, $i; i > end; i-- { $v := $E(i); _ = $v; $L}",
			"for $v := range $E(2) { _ = $v; $L}",
			"for $v := range func(yield func($E) bool) { _ = yield(1) && yield($E(count)) } { _ = $v; $L}",
		},
	},
	{ // arrays and slices
		declarations: "array := [4]$E{1, 2, e0, 4}; s0, s1 := make([]$E, 4, 6), array[:]; var list []$E; s0[1] = e1",
		observations: []string{"Digest(array[:])", "Digest(s0)", "Digest(s1)", "Digest(list)"},
		integers:     []string{"s$#[$i]", "s$#[0]", "array[$i]", "len(s$#)", "cap(s$#)", "len(list)"},
		conditions:   []string{"s$# == nil", "array == [4]$E{1, 2, e0, 4}"},
		statements: []string{
			"s$#[$i] = $e", "s$#[$j] += $e", "array[$i] = $e", "s0, s1 = s1, s0",
			"s$# = s$#[$i:]", "s$# = s$#[:$j]", "s$# = s$#[1:$i+1:4]", "s$# = array[$i:]",
			"s$# = Push(s$#, $e)", "s$# = Push(s$#[:$i], $e, $e)", "s$# = Push(s$#[:1], array[$i:]...)",
			"list = append(list, $e)", "list = append(list, array[:$i]...)",
			"copy(s$#[$i:], s$#)", "$x = $E(copy(s$#, s$#[1:]))", "clear(s$#[$i:])",
			"s$# = make([]$E, $j, 5)", "s$# = []$E{$e, 7, $e, 9}", "array = [4]$E(s$#)",
			"for _, $v := range array { _ = $v; $L}", "for _, $v := range s$#[:$i] { _ = $v; $L}",
		},
		open: []string{"s0 = append(s1, $e); s1 = append(s0, $e); s0[0]++", "s$# = append(s$#, $e, $e, $e)"},
	},
	{ // strings
		declarations: `t0, t1 := text, "abé"`,
		observations: []string{"Digest([]byte(t0))", "Digest([]byte(t1))"},
		integers:     []string{"len(t$#)", "(t$# + \"wxyz\")[$i]", "t$#[0]"},
		conditions:   []string{"t0 == t1", "t$# < t$#", `t$# >= "ab"`, `t$# != "a"`},
		statements: []string{
			`t$# += "b"`, "t$# = text + t$#[:min(2, $i)]", "t$# = t$#[$i:]", "t0, t1 = t1, t0",
			"t$# = string(rune($e))", "t$# = string(append([]byte(text), byte($e)))",
			"if raw := []byte(t$#); len(raw) > 0 { raw[0] = byte($e); t$# = string(raw) }",
			"for i, r := range text { $v := $E(r) + $E(i); _ = $v; $L}",
			`switch t$# { case "":$B case "a", "abé":$B}`,
		},
	},
	{ // structs and pointers
		declarations: "n0, n1 := Node[$E]{N: e0}, Node[$E]{Pair: [2]$E{e1, 3}}; n0.Next = &n1; node, cell := &n0, &e1",
		observations: []string{"n0.Digest()", "n1.Digest()", "Bit(node == &n0) + 2*Bit(node == nil)", "uint64(*cell)"},
		integers:     []string{"n$#.N", "n$#.Pair[$i&1]", "node.N", "*cell", "node.Pair[1]"},
		conditions:   []string{"n0 == n1", "node == &n$#", "node.Next != nil", "cell == &n$#.N"},
		statements: []string{
			"n$#.N = $e", "node.Pair[$i&1] += $e", "*cell = $e", "*cell -= $e", "n0, n1 = n1, n0", "*node = n$#",
			"node = &n$#", "node = node.Next", "node = &Node[$E]{N: $e, Next: node}", "node.Next = &n$#",
			"cell = &$x", "cell = &node.N", "cell = &n$#.Pair[$i&1]", "cell = new($E)",
			"if $c { node = &n1; cell = &node.Pair[0] }", "n$#.Pair = [2]$E{n0.Pair[1], n1.Pair[0]}",
		},
	},
	{ // maps
		declarations: "m0 := map[byte]$E{1: e0}; m1 := m0",
		observations: []string{"Digest([]$E{m0[0], m0[1], m0[2], m0[3], $E(len(m0))})", "Digest([]$E{m1[0], m1[1], m1[2], m1[3], $E(len(m1))})"},
		integers:     []string{"m$#[$k]", "len(m$#)"},
		conditions:   []string{"m$# == nil"},
		statements: []string{
			"m$#[$k] = $e", "m$#[$k] += $e", "m$#[2]++", "delete(m$#, $k)", "clear(m$#)", "$x, flag = m$#[$k]",
			"m1 = map[byte]$E{0: 5, 3: $e}", "if $c { m1 = nil }", "for key, value := range m$# { e0 += value - $E(key) }",
		},
		open: []string{"m0[2] = 1; for key := range m0 { e1 = e1*2 + $E(key) }"},
	},
	{ // closures
		declarations: "f0 := func(x $E) $E { e1 += x; return e0 }; f1 := func(x $E) $E { return x + 1 }; _, _ = f0, f1",
		calls: []string{
			"$x = f$#($e)", "$x = f$#($e)", "f$#($e)", "f0, f1 = f1, f0", "if $c { f1 = nil }",
			"f$# = func($v $E) $E {$F return $e }",
			"{ total := $e; f$# = func(x $E) $E { total += x; return total } }",
			"f$# = (&Counter[$E]{$e}).Step", "f$# = Offset[$E]{$e}.Step",
			"for i := 0; i < 2; i++ { f0, f1 = f1, func(x $E) $E { return x + $E(i) } }",
		},
	},
	{ // interfaces
		declarations: "counter := &Counter[$E]{e1}; var stepper Stepper[$E] = counter; var boxed any = e0",
		observations: []string{"uint64(counter.Total)", "Bit(stepper == nil) + 2*Bit(boxed == any(e0))"},
		integers:     []string{"counter.Total", "boxed.($E)"},
		conditions:   []string{"boxed == any($e)", "boxed == any(stepper)", "stepper != Stepper[$E](counter)", "boxed == boxed"},
		statements: []string{
			"$x = stepper.Step($e)", "$x = stepper.Step($e)", "stepper = Offset[$E]{$e}", "stepper = Wrapped[$E]{counter}",
			"if $c { stepper = counter }", "if $c { stepper = nil }", "if $c { stepper = (*Counter[$E])(nil) }",
			"boxed = $e", "boxed = stepper", "if $c { boxed = text }", "if $c { boxed = []$E{} }",
			"$x, flag = boxed.($E)", "stepper, flag = boxed.(Stepper[$E])",
			"switch boxed.(type) { case nil:$B case $E:$B case Stepper[$E], string:$B}",
		},
	},
	{ // defer, panic and recover
		statements: []string{
			"if $c { panic(Failure($k)) }",
			"func() { defer func() { e0 += $E(Classify(recover())) }(); $F}()",
			"func() { defer func() {$F}(); $F}()",
			"func() { defer func(x $E) { if recover() != nil { e1 = x; $F} }($e); $F if $c { panic(Failure(9)) } }()",
			"$x = func() (result $E) { defer func() { _ = recover(); result++ }(); result = $e; $F return $e }()",
			"func() { for i := range $i { defer func() { e1 = e1*2 + $E(i) }() } }()",
		},
	},
}
