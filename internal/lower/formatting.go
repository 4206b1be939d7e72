package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/checkrelay/checkrelay/internal/ir"
	"github.com/checkrelay/checkrelay/internal/lower/model"
)

// formatting finds the formatting methods that may have a side effect.
type formatting struct {
	boxed []*dynamicType
	// The methods are lowered in a program of their own, to keep them out of the real one.
	scratch *lowerer
	methods typeutil.Map // a type's own formatting methods, as []*ir.Func
	impure  map[*ir.Func]bool
}

func (l *lowerer) formattingEffects() *formatting {
	f := &formatting{boxed: l.boxed, scratch: newLowerer(l.image, findings{lost: l.lost}), impure: map[*ir.Func]bool{}}
	for _, dynamic := range l.boxed {
		f.scratch.noteBoxed(dynamic.Type)
	}
	var all []*ir.Func
	var seen typeutil.Map
	for done := 0; done < len(f.scratch.boxed); done++ {
		f.visitParts(f.scratch.boxed[done].Type, &seen, func(t types.Type) { all = append(all, f.lowerMethods(t)...) })
		f.scratch.drain()
	}
	var nesting []*ir.Func
	anyImpure := false
	for _, method := range all {
		found := f.scratch.effectsOf(method)
		f.impure[method], anyImpure = found.found, anyImpure || found.found
		if found.formats {
			nesting = append(nesting, method)
		}
	}
	// A method that uses fmt itself may come to call any of the others.
	for _, method := range nesting {
		f.impure[method] = anyImpure
	}
	return f
}

func (f *formatting) lowerMethods(t types.Type) (methods []*ir.Func) {
	program := f.scratch.image.Program
	for method := range program.MethodSets.MethodSet(t).Methods() {
		// The standard library's methods are trusted, but for what they call on their parts.
		if slices.Contains(model.FormattingMethods, method.Obj().Name()) && !types.IsInterface(t) && method.Obj().Pkg() != nil &&
			!f.scratch.image.IsStandard(method.Obj().Pos()) {
			methods = append(methods, f.scratch.function(program.MethodValue(method)))
		}
	}
	f.methods.Set(t, methods)
	return methods
}

// visitParts visits t and the types of all that fmt can reach from a value of it.
func (f *formatting) visitParts(t types.Type, seen *typeutil.Map, visit func(types.Type)) {
	if seen.Set(t, true) != nil {
		return
	}
	visit(t)
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			f.visitParts(field.Type(), seen, visit)
		}
	case *types.Interface:
		for _, dynamic := range f.boxed {
			if types.Implements(dynamic.Type, t) {
				f.visitParts(dynamic.Type, seen, visit)
			}
		}
	case *types.Map:
		f.visitParts(t.Key(), seen, visit)
		f.visitParts(t.Elem(), seen, visit)
	case interface{ Elem() types.Type }:
		f.visitParts(t.Elem(), seen, visit)
	}
}

// of names a method with a possible side effect that formatting a t may call, or returns "".
func (f *formatting) of(t types.Type) (name string) {
	f.visitParts(t, new(typeutil.Map), func(part types.Type) {
		methods, _ := f.methods.At(part).([]*ir.Func)
		if i := slices.IndexFunc(methods, func(method *ir.Func) bool { return f.impure[method] }); i >= 0 && name == "" {
			name = methods[i].Name
		}
	})
	return name
}
