// Package intrinsic declares what models need and plain Go cannot say. The lowering
// replaces each call; the bodies here serve the models' own tests.
package intrinsic

import (
	"maps"
	"math/rand/v2"
	"reflect"
)

// Opaque returns text that can be stored and joined, but not inspected.
func Opaque() string { return "(opaque)" }

// Choose returns a hidden input in [0, n). What must be a constant.
func Choose(what string, n int) int { return choices.IntN(n) }

var choices = rand.New(rand.NewPCG(1, 2))

// Unsupported ends the run with no verdict. What must be a constant.
func Unsupported(what string) { panic("unsupported: " + what) }

// Fatal ends the run as the run time's fatal errors do. Why must be a constant.
func Fatal(why string) { panic("fatal error: " + why) }

// Comparable reports whether the dynamic type of x, which is not nil, has ==.
func Comparable(x any) bool { return reflect.TypeOf(x).Comparable() }

// IsErrorTarget reports whether target is a non-nil pointer to an interface or to a type that is an error.
func IsErrorTarget(target any) bool {
	v := reflect.ValueOf(target)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return false
	}
	return v.Elem().Kind() == reflect.Interface || v.Elem().Type().Implements(reflect.TypeFor[error]())
}

// AssignError stores err through target, for which IsErrorTarget holds, if its type allows that.
func AssignError(target any, err error) bool {
	variable := reflect.ValueOf(target).Elem()
	if !reflect.TypeOf(err).AssignableTo(variable.Type()) {
		return false
	}
	variable.Set(reflect.ValueOf(err))
	return true
}

// SliceLen returns the length of x, or -1 if it is not a slice.
func SliceLen(x any) int {
	if v := reflect.ValueOf(x); v.Kind() == reflect.Slice {
		return v.Len()
	}
	return -1
}

// Swap exchanges two elements of the slice x.
func Swap(x any, i, j int) { reflect.Swapper(x)(i, j) }

// Format stands for the calls of Error, String, GoString and Format that package fmt
// may make on x and on its parts. It is unsupported if one of them may have a side effect.
func Format(x any) {}

// IsEmpty reports whether T has size zero.
func IsEmpty[T any]() bool { return reflect.TypeFor[T]().Size() == 0 }

// CloneMap copies m without ranging over it, which would try every order.
func CloneMap[M ~map[K]V, K comparable, V any](m M) M { return maps.Clone(m) }
