package ir

// An Op is an operation. Each is shown with its results, its Text in quotes, its
// Index in angle brackets and its arguments. A result's type is its register's.
//
// To "trap" is to panic with a [Program.RuntimeError]. Indexes, lengths and shift
// counts may be of any integer type and are taken at their mathematical value.
//
// A string may be opaque: text whose contents are not modelled. It can be moved,
// and joined to others to give opaque text; any other use of it is unsupported.
type Op string

// Values.
const (
	OpConst   Op = "const"   // x = const "literal": true, -12, a float as 0x1p-02, +Inf or NaN, a string as strconv.Quote gives it
	OpZero    Op = "zero"    // x = zero: the zero value of any type
	OpOpaque  Op = "opaque"  // s = opaque: an opaque string
	OpMove    Op = "move"    // y = move x: the same value, as a type with the same representation
	OpConvert Op = "convert" // y = convert x: between ints and floats; a float that does not fit the int is unsupported
	OpField   Op = "field"   // y = field <i> x: a field of a struct value
	OpIndex   Op = "index"   // y = index x i: an element of an array value or a string; traps out of range
	OpLen     Op = "len"     // n = len x: of a string or a slice
	OpCap     Op = "cap"     // n = cap x: of a slice
)

// Arithmetic and comparison. Both operands have one type, but for a shift's count.
const (
	OpAdd    Op = "add"     // z = add x y: ints, wrapping; floats; strings
	OpSub    Op = "sub"     // z = sub x y: ints, floats
	OpMul    Op = "mul"     // z = mul x y: ints, floats
	OpDiv    Op = "div"     // z = div x y: ints, which trap on zero; floats
	OpRem    Op = "rem"     // z = rem x y: ints; traps on zero
	OpNeg    Op = "neg"     // y = neg x: ints, floats
	OpAnd    Op = "and"     // z = and x y: ints
	OpOr     Op = "or"      // z = or x y: ints
	OpXor    Op = "xor"     // z = xor x y: ints
	OpNot    Op = "not"     // y = not x: a bool's negation, an int's complement
	OpShl    Op = "shl"     // z = shl x n: traps if n is negative
	OpShr    Op = "shr"     // z = shr x n: traps if n is negative
	OpLess   Op = "less"    // b = less x y: ints, floats
	OpAtMost Op = "at_most" // b = at_most x y: ints, floats
	OpIsNil  Op = "is_nil"  // b = is_nil x: a pointer, slice, function or interface

	// OpEqual is b = equal x y, Go's == on comparable types. Fields and elements are
	// compared in order, up to the first that differs. It traps on two interfaces of
	// one incomparable dynamic type, and is unsupported on two non-nil pointers to a
	// type of size zero, since Go leaves that answer open.
	OpEqual Op = "equal"

	// OpSame is b = same x y, on any one type: true only if no program could tell x from
	// y. It never traps. The symbolic executor may answer false where it cannot tell, so
	// false must lead to an unsupported instruction.
	OpSame Op = "same"
)

// Memory.
const (
	OpAlloc     Op = "alloc"      // p = alloc: a new variable that holds zero
	OpGlobal    Op = "global"     // p = global <i>: the address of Globals[i]
	OpLoad      Op = "load"       // x = load p: traps on nil
	OpStore     Op = "store"      // store p x: traps on nil
	OpFieldAddr Op = "field_addr" // q = field_addr <i> p: traps on nil
	OpIndexAddr Op = "index_addr" // q = index_addr x i: x is a slice or a pointer to an array; traps on nil and out of range
	OpMake      Op = "make"       // s = make len cap: traps unless 0 <= len <= cap, and cap fits an int and [MaxAlloc]
	OpCopy      Op = "copy"       // n = copy dst src: src is a slice or a string; they may overlap
	OpClear     Op = "clear"      // clear s: zeroes a slice's elements
	OpToString  Op = "to_string"  // s = to_string b: a copy of a slice of bytes
	OpToArray   Op = "to_array"   // p = to_array s: a pointer to the slice's start as an array, nil if s is; traps if s is shorter

	// OpSlice is y = slice x low [high [max]], on a string, a slice or a pointer to
	// an array. It traps on a nil pointer and out of range.
	OpSlice Op = "slice"

	// OpMakeRoomy is s = make_roomy len: like make, with a capacity of len or more,
	// which is a hidden input.
	OpMakeRoomy Op = "make_roomy"

	// OpAppend is t = append s more, where more is a slice or a string. If the
	// result does not fit in s, the new capacity is a hidden input.
	OpAppend Op = "append"
)

// Interfaces and calls.
const (
	OpBox     Op = "box"     // i = box x: an interface whose dynamic type is the type of x's register
	OpClosure Op = "closure" // f = closure "function" captures...
	OpCall    Op = "call"    // results... = call "function" args...
	OpApply   Op = "apply"   // results... = apply f args...: traps if f is nil
	OpInvoke  Op = "invoke"  // results... = invoke "method key" i args...: traps if i is nil

	// OpUnbox is x [ok] = unbox i, a type assertion to the type of x, which may be an
	// interface. On failure it gives zero and false if it has ok, and traps otherwise.
	OpUnbox Op = "unbox"

	// OpDefer is defer f args...: it adds a call of the function value f to the running
	// function's list. If f is nil, that call traps when its turn comes.
	OpDefer Op = "defer"

	OpDeferList Op = "defer_list" // l = defer_list: the running function's list, as a value of kind pointer that is only moved
	OpDeferOn   Op = "defer_on"   // defer_on l f args...: like defer, on the list of a function that is still running
	OpRunDefers Op = "run_defers" // run_defers: runs the list, last call first; the block goes on to return
	OpRecover   Op = "recover"    // i = recover: Go's recover
	OpPrint     Op = "print"      // print args...: writes bools, ints and strings with nothing between them
)

// Terminators.
const (
	OpJump        Op = "jump"        // jump: along the one edge
	OpIf          Op = "if"          // if b: along the first edge if b, else along the second
	OpReturn      Op = "return"      // return results...
	OpPanic       Op = "panic"       // panic i: traps if i is nil
	OpFatal       Op = "fatal"       // fatal "why": ends the run and violates no_trap; nothing can recover it
	OpUnsupported Op = "unsupported" // unsupported "what": ends the run with no verdict
)

// The calls of package prove, without their receiver. A name is a string that must
// not depend on inputs. An empty range, or a negative minimum length, is fatal.
const (
	OpDrawBool    Op = "draw_bool"    // b = draw_bool name
	OpDrawInt     Op = "draw_int"     // n = draw_int name lo hi
	OpDrawAny     Op = "draw_any"     // n = draw_any name: any value of n's integer type
	OpDrawBytes   Op = "draw_bytes"   // b = draw_bytes name min max: never nil
	OpDrawString  Op = "draw_string"  // s = draw_string name min max
	OpDrawHistory Op = "draw_history" // h = draw_history name
	OpExtend      Op = "extend"       // g = extend h b: the history h and then the bytes of the slice b
	OpAssume      Op = "assume"       // assume ok
	OpAssert      Op = "assert"       // assert name ok
	OpAssertEqual Op = "assert_equal" // assert_equal name got want: two slices of bytes, or two histories
	OpCover       Op = "cover"        // cover name ok
	OpUnreachable Op = "unreachable"  // unreachable name: the run goes on
	OpNote        Op = "note"         // note name ok
	OpUnwind      Op = "unwind"       // unwind n

	// OpNoOverflow is no_overflow: from here on, an add, sub, mul or neg of ints that
	// wraps violates the obligation no_overflow, unless the instruction's Index is
	// [Wraps].
	OpNoOverflow Op = "no_overflow"

	// OpChoose is i = choose "what" n: a hidden input with 0 <= i < n, for a choice that
	// Go leaves open, such as the next key of a map. n is at least 1.
	OpChoose Op = "choose"
)

// Wraps is the Index of arithmetic that is meant to wrap, as in the standard library.
const Wraps = 1

// The names of the obligations that a harness does not assert itself.
const (
	NoTrap     = "no_trap"
	Coverage   = "coverage"
	NoOverflow = "no_overflow"
)

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool {
	switch op {
	case OpJump, OpIf, OpReturn, OpPanic, OpFatal, OpUnsupported:
		return true
	}
	return false
}
