package support

// OperationNames names the results of [Operations].
var OperationNames = [...]string{
	"add", "sub", "mul", "neg", "min", "max", "equal", "unequal", "less", "at_most", "greater", "at_least",
	"to_int8", "to_int16", "to_int32", "to_int64", "to_uint8", "to_uint16", "to_uint32", "to_uint64",
	"and", "or", "xor", "and_not", "not", "shl_by_uint8", "shr_by_uint8",
	"div", "div_panics", "rem", "rem_panics", "shl", "shl_panics", "shr", "shr_panics",
}

// Operations applies every integer operation to x and y.
func Operations[T Integer](x, y T) [len(OperationNames)]uint64 {
	div, divPanics := attempt(func() T { return x / y })
	rem, remPanics := attempt(func() T { return x % y })
	shl, shlPanics := attempt(func() T { return x << y })
	shr, shrPanics := attempt(func() T { return x >> y })
	return [...]uint64{
		uint64(x + y), uint64(x - y), uint64(x * y), uint64(-x), uint64(min(x, y)), uint64(max(x, y)),
		Bit(x == y), Bit(x != y), Bit(x < y), Bit(x <= y), Bit(x > y), Bit(x >= y),
		uint64(int8(x)), uint64(int16(x)), uint64(int32(x)), uint64(int64(x)),
		uint64(uint8(x)), uint64(uint16(x)), uint64(uint32(x)), uint64(x),
		uint64(x & y), uint64(x | y), uint64(x ^ y), uint64(x &^ y), uint64(^x),
		uint64(x << uint8(y)), uint64(x >> uint8(y)),
		div, divPanics, rem, remPanics, shl, shlPanics, shr, shrPanics,
	}
}

func attempt[T Integer](operation func() T) (result, panics uint64) {
	defer func() { panics = Classify(recover()) }()
	return uint64(operation()), 0
}
