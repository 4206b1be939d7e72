package tool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/tool/core"
)

// stopGrace is how long a tool has to tidy up and return once its ctx has ended.
const stopGrace = 2 * time.Second

const maxMessageBytes = 4096

// bounded runs a tool's code, and returns even if that code hangs, panics or
// ends its goroutine.
func bounded[T any](ctx context.Context, spec *Spec, work func(context.Context) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	ctx, cancel := context.WithTimeout(ctx, spec.Timeout)
	defer cancel()
	done := make(chan answer, 1)
	go func() {
		a := answer{err: errGoexit}
		defer func() {
			if cause := recover(); cause != nil {
				a.err = fmt.Errorf("the tool panicked: %v", cause)
			}
			done <- a
		}()
		a.value, a.err = work(ctx)
		if a.err != nil {
			// The error's methods are the tool's code too, and a typed nil panics in them.
			coded := *asFault(spec.Name, a.err)
			a.err = &coded
		}
	}()
	select {
	case a := <-done:
		return a.value, a.err
	case <-ctx.Done():
	}
	select {
	case a := <-done:
		return a.value, a.err
	case <-time.After(stopGrace):
		abandoned := asFault(spec.Name, ctx.Err())
		abandoned.Recovery = "the tool did not stop and may still take effect; look at what it would change before trying again"
		return none, abandoned
	}
}

var errGoexit = errors.New("the tool ended its goroutine")

func asFault(action string, err error) *fault.Error {
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		return coded
	}
	failure := &fault.Error{Code: fault.ToolFailed, Action: action, Subject: core.Cut(err.Error(), maxMessageBytes),
		Recovery: "remove the cause and try again", Cause: err}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		failure.Code, failure.Subject, failure.Recovery = fault.Timeout, "the call ran out of time", "ask for less in one call"
	case errors.Is(err, context.Canceled):
		failure.Code, failure.Subject, failure.Recovery = fault.Cancelled, "the call was cancelled", "call again if it is still wanted"
	}
	return failure
}
