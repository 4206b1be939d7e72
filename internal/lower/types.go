package lower

import (
	"go/types"
	"slices"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/load"
)

var (
	boolType    = types.Typ[types.Bool]
	intType     = types.Typ[types.Int]
	stringType  = types.Typ[types.String]
	anyType     = types.NewInterfaceType(nil, nil).Complete()
	errorType   = types.Universe.Lookup("error").Type()
	nothingType = types.NewStruct(nil, nil)
)

func (l *lowerer) typeID(t types.Type) ir.TypeID {
	t = types.Default(t)
	if id, ok := l.typeIDs.At(t).(ir.TypeID); ok {
		return id
	}
	id := ir.TypeID(len(l.program.Types))
	l.typeIDs.Set(t, id)
	l.program.Types = append(l.program.Types, ir.Type{})
	described := l.describe(t) // which appends
	l.program.Types[id] = described
	return id
}

func (l *lowerer) describe(t types.Type) ir.Type {
	out := ir.Type{Name: l.names.of(t), Incomparable: !types.Comparable(t)}
	if isNamed(t, load.ProvePath, "History") {
		out.Kind, out.Size = ir.History, l.image.Sizes.Sizeof(stringType)
		return out
	}
	out.Size = max(l.image.Sizes.Sizeof(t), 0) // negative if too large, which the compiler refuses
	switch t := t.Underlying().(type) {
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsBoolean != 0:
			out.Kind = ir.Bool
		case info&types.IsInteger != 0:
			out.Kind, out.Bits, out.Signed = ir.Int, int(out.Size)*8, info&types.IsUnsigned == 0
		case info&types.IsFloat != 0:
			out.Kind, out.Bits = ir.Float, int(out.Size)*8
		case info&types.IsString != 0:
			out.Kind = ir.String
		case info&types.IsComplex != 0:
			out.Kind = ir.Struct // no complex value but zero can be made
		default:
			out.Kind, out.Elem = ir.Pointer, l.typeID(nothingType)
		}
	case *types.Pointer:
		out.Kind, out.Elem = ir.Pointer, l.typeID(t.Elem())
	case *types.Map:
		out.Kind, out.Elem = ir.Pointer, l.typeID(l.supportType("Map"))
	case *types.Chan:
		out.Kind, out.Elem = ir.Pointer, l.typeID(nothingType)
	case *types.Slice:
		out.Kind, out.Elem = ir.Slice, l.typeID(t.Elem())
	case *types.Array:
		out.Kind, out.Elem, out.Len = ir.Array, l.typeID(t.Elem()), t.Len()
	case *types.Struct:
		out.Kind = ir.Struct
		for field := range t.Fields() {
			out.Fields = append(out.Fields, ir.Field{Name: field.Name(), Type: l.typeID(field.Type())})
		}
	case *types.Signature:
		out.Kind = ir.Function
	case *types.Interface:
		out.Kind, out.Methods = ir.Interface, map[string]string{}
		for method := range t.Methods() {
			out.Methods[l.names.methodKey(method, method.Type())] = ""
		}
	}
	return out
}

func isNamed(t types.Type, importPath, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && declaredIn(t) == importPath
}

// declaredIn returns the import path of the package that names t, or "".
func declaredIn(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// pointee returns what t points to, or t if it is not a pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// A dynamicType is a type that the program puts into an interface.
type dynamicType struct {
	types.Type
	id      ir.TypeID
	methods map[string]*types.Selection
}

// An invocation is a method that the program calls through an interface.
type invocation struct {
	on  *types.Interface
	key string
}

func (l *lowerer) noteBoxed(t types.Type) {
	id := l.typeID(t)
	if l.program.Types[id].Methods != nil {
		return
	}
	dynamic, keys := &dynamicType{types.Default(t), id, map[string]*types.Selection{}}, map[string]string{}
	for method := range l.image.Program.MethodSets.MethodSet(t).Methods() {
		key := l.names.methodKey(method.Obj().(*types.Func), method.Type())
		dynamic.methods[key], keys[key] = method, ""
	}
	l.program.Types[id].Methods = keys
	l.boxed = append(l.boxed, dynamic)
	for _, call := range l.invoked {
		l.bind(dynamic, call)
	}
}

func (l *lowerer) noteInvoked(on types.Type, method *types.Func) (key string) {
	call := invocation{on.Underlying().(*types.Interface), l.names.methodKey(method, method.Type())}
	if !slices.ContainsFunc(l.invoked, func(c invocation) bool { return c.key == call.key && types.Identical(c.on, call.on) }) {
		l.invoked = append(l.invoked, call)
		for _, dynamic := range l.boxed {
			l.bind(dynamic, call)
		}
	}
	return call.key
}

func (l *lowerer) bind(dynamic *dynamicType, call invocation) {
	if method := dynamic.methods[call.key]; method != nil && types.Implements(dynamic.Type, call.on) {
		l.program.Types[dynamic.id].Methods[call.key] = l.function(l.image.Program.MethodValue(method)).Name
	}
}
