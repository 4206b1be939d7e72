package ir

// A TypeID is an index into [Program.Types]. Go types that are identical have
// one TypeID and all others differ, so dynamic types are compared by their ids.
type TypeID int

// A Kind says how the values of a type are represented.
type Kind string

// The kinds. Maps, channels and unsafe pointers are of kind pointer; a type that
// the lowering cannot represent is a struct whose every use is unsupported.
const (
	Bool      Kind = "bool"
	Int       Kind = "int"
	Float     Kind = "float"
	String    Kind = "string"
	Pointer   Kind = "pointer"
	Slice     Kind = "slice"
	Array     Kind = "array"
	Struct    Kind = "struct"
	Interface Kind = "interface"
	Function  Kind = "func"
	History   Kind = "history" // an immutable byte sequence of any length; zero is empty
)

// MaxAlloc is the size in bytes above which Go's run time refuses to make a slice.
const MaxAlloc = 1 << 48

// A Type describes one Go type.
type Type struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`           // for messages only
	Size int64  `json:"size,omitempty"` // in bytes

	Bits   int  `json:"bits,omitempty"`   // int, float
	Signed bool `json:"signed,omitempty"` // int

	Elem   TypeID  `json:"elem,omitempty"`   // pointer, slice, array
	Len    int64   `json:"len,omitempty"`    // array
	Fields []Field `json:"fields,omitempty"` // struct

	// Incomparable means that comparing two interfaces of this dynamic type panics.
	Incomparable bool `json:"incomparable,omitempty"`

	// Methods maps a method's key, which stands for its name and its signature, to
	// the function that takes a value of this type as its first argument. A type
	// implements an interface if it has all the interface's keys. The function is ""
	// in an interface, and for a method that the program never invokes.
	Methods map[string]string `json:"methods,omitempty"`
}

// A Field is a field of a struct. One named "_" takes no part in comparisons.
type Field struct {
	Name string `json:"name"`
	Type TypeID `json:"type"`
}
