package lower

import (
	"fmt"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// A namer gives identical types one name, and all others different ones. The names
// of go/types will not do: they keep aliases, so they depend on which spelling of a
// type go/ssa met first, and two local types can share one.
type namer struct {
	names typeutil.Map
	uses  map[string]int
}

func (n *namer) of(t types.Type) string {
	if name, ok := n.names.At(t).(string); ok {
		return name
	}
	name := n.spell(types.Unalias(t))
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	if n.uses[name]++; n.uses[name] > 1 {
		name = fmt.Sprintf("%s#%d", name, n.uses[name])
	}
	n.names.Set(t, name)
	return name
}

func (n *namer) spell(t types.Type) string {
	var parts []string
	switch t := t.(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			parts = append(parts, n.of(argument))
		}
		return qualified(t.Obj()) + bracketed(parts)
	case *types.Pointer:
		return "*" + n.of(t.Elem())
	case *types.Slice:
		return "[]" + n.of(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), n.of(t.Elem()))
	case *types.Map:
		return "map[" + n.of(t.Key()) + "]" + n.of(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + n.of(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Name()+" "+n.of(field.Type()))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Name())
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	case *types.Signature:
		return strings.TrimSuffix("func"+n.tuple(t.Params(), t.Variadic())+" "+n.tuple(t.Results(), false), " ()")
	}
	return t.String()
}

func (n *namer) tuple(tuple *types.Tuple, variadic bool) string {
	var parts []string
	for v := range tuple.Variables() {
		parts = append(parts, n.of(v.Type()))
	}
	if last := len(parts) - 1; variadic {
		parts[last] = "..." + strings.TrimPrefix(parts[last], "[]")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func bracketed(arguments []string) string {
	if len(arguments) == 0 {
		return ""
	}
	return "[" + strings.Join(arguments, ", ") + "]"
}

// qualified spells an object as source does, by its package's name.
func qualified(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

// methodKey is the same for two methods exactly when one can implement the other.
func (n *namer) methodKey(method *types.Func, signature types.Type) string {
	return method.Id() + strings.TrimPrefix(n.of(signature), "func")
}

// function returns a name for fn, which need not be unique.
func (n *namer) function(fn *ssa.Function) string {
	name, _, _ := strings.Cut(fn.Name(), "[")
	_, suffix, _ := strings.Cut(fn.Name(), "$")
	switch {
	case fn.Parent() != nil:
		return n.function(fn.Parent()) + fn.Name()[strings.LastIndex(fn.Name(), "$"):]
	case fn.Signature.Recv() != nil:
		return "(" + n.of(fn.Signature.Recv().Type()) + ")." + name
	case suffix == "bound":
		return "(" + n.of(fn.FreeVars[0].Type()) + ")." + name
	case suffix == "thunk":
		return "(" + n.of(fn.Params[0].Type()) + ")." + name
	}
	var arguments []string
	for _, argument := range fn.TypeArgs() {
		arguments = append(arguments, n.of(argument))
	}
	return fn.Object().Pkg().Name() + "." + name + bracketed(arguments)
}
