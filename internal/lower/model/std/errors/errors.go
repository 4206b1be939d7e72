// Package errors models what the standard one does with reflection and unsafe.
//
//nolint:errorlint,unused // this is errors.Is itself, and the real Join uses joinError
package errors

import "github.com/checkrelay/checkrelay/internal/lower/model/intrinsic"

// Is is errors.Is.
func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	canCompare := intrinsic.Comparable(target)
	return search(err, func(err error) bool {
		if canCompare && err == target {
			return true
		}
		custom, ok := err.(interface{ Is(error) bool })
		return ok && custom.Is(target)
	})
}

// As is errors.As.
func As(err error, target any) bool {
	if err == nil {
		return false
	}
	if !intrinsic.IsErrorTarget(target) {
		panic(intrinsic.Opaque())
	}
	return search(err, func(err error) bool {
		if intrinsic.AssignError(target, err) {
			return true
		}
		custom, ok := err.(interface{ As(any) bool })
		return ok && custom.As(target)
	})
}

// search reports whether some error in err's tree matches, depth first.
func search(err error, matches func(error) bool) bool {
	for err != nil {
		if matches(err) {
			return true
		}
		switch wrapper := err.(type) {
		case interface{ Unwrap() error }:
			err = wrapper.Unwrap()
		case interface{ Unwrap() []error }:
			for _, inner := range wrapper.Unwrap() {
				if search(inner, matches) {
					return true
				}
			}
			return false
		default:
			return false
		}
	}
	return false
}

type joinError struct{ errs []error }

func (e *joinError) Unwrap() []error { return e.errs }

func (e *joinError) Error() string {
	text := e.errs[0].Error()
	for _, err := range e.errs[1:] {
		text += "\n" + err.Error()
	}
	return text
}
