package replay

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// A value is the contents of a register or of a cell of memory. The zero value is
// the zero of every type.
//
//	kind             bits                      ref
//	bool             0 or 1
//	int              extended to 64 bits
//	float            those of a float64
//	string, history                            string, or opaque
//	pointer          the offset, in cells      *object, or the *frame of a defer list
//	slice                                      *slice
//	interface                                  *boxed
//	func                                       *closure
//	struct, array                              []value: its cells, flattened and immutable
type value struct {
	bits uint64
	ref  any
}

// An opaque is a string whose contents the program may not see. Its hint is for messages.
type opaque struct{ hint string }

// A slice counts its start in cells, and its length and capacity in elements.
type slice struct {
	object          *object
	start, len, cap int64
}

type boxed struct {
	dynamic *dataType
	value   value
}

type closure struct {
	fn       *function
	captures []value
}

func boolValue(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

func intValue(n int64) value { return value{bits: uint64(n)} }

func (v value) isZero() bool   { return v.bits == 0 && v.ref == nil }
func (v value) isTrue() bool   { return v.bits != 0 }
func (v value) float() float64 { return math.Float64frombits(v.bits) }

func (v value) slice() slice {
	if v.ref == nil {
		return slice{}
	}
	return *v.ref.(*slice)
}

// part returns the field or element of type t that starts at the given cell of v.
func (v value) part(offset int64, t *dataType) value {
	switch {
	case v.ref == nil:
		return value{}
	case t.isAggregate():
		return value{ref: v.ref.([]value)[offset : offset+t.width : offset+t.width]}
	}
	return v.ref.([]value)[offset]
}

// text returns the contents of a string or a history.
func (m *machine) text(v value) string {
	if _, ok := v.ref.(opaque); ok {
		m.stop(Unsupported, "the contents of opaque text are used")
	}
	if v.ref == nil {
		return ""
	}
	return v.ref.(string)
}

func formatInt(t *dataType, v value) string {
	if t.Signed {
		return strconv.FormatInt(int64(v.bits), 10)
	}
	return strconv.FormatUint(v.bits, 10)
}

// describe shows a value in a message, following at most depth references.
func describe(t *dataType, v value, depth int) string {
	const maxFields = 4
	switch {
	case t.Kind == ir.Bool:
		return strconv.FormatBool(v.isTrue())
	case t.Kind == ir.Int:
		return formatInt(t, v)
	case t.Kind == ir.Float:
		return strconv.FormatFloat(v.float(), 'g', -1, t.Bits)
	case t.Kind == ir.String:
		if o, ok := v.ref.(opaque); ok {
			return o.hint
		}
		s, _ := v.ref.(string)
		return fmt.Sprintf("%.200q", s)
	case v.ref == nil && !t.isAggregate():
		return "nil"
	case depth == 0:
		return "..."
	case t.Kind == ir.Interface:
		box := v.ref.(*boxed)
		return describe(box.dynamic, box.value, depth-1)
	case t.Kind == ir.Pointer && t.elem.Kind == ir.Struct && t.elem.width <= pageCells:
		cells := make([]value, t.elem.width)
		v.ref.(*object).read(int64(v.bits), cells)
		return "&" + describe(t.elem, value{ref: cells}, depth)
	case t.Kind == ir.Struct:
		var fields []string
		for i, field := range t.fields[:min(len(t.fields), maxFields)] {
			fields = append(fields, describe(field, v.part(t.offsets[i], field), depth-1))
		}
		if len(t.fields) > maxFields {
			fields = append(fields, "...")
		}
		return fmt.Sprintf("%.100s{%s}", t.Name, strings.Join(fields, ", "))
	}
	return fmt.Sprintf("a %.100s", t.Name)
}
