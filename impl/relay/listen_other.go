//go:build !unix

package relay

import (
	"context"
	"runtime"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// Listen fails on this system, which has neither epoll nor poll.
func Listen(_ context.Context, config Config) (*Server, error) {
	if _, _, err := config.plan(); err != nil {
		return nil, err
	}
	return nil, fault.New(fault.ToolUnavailable, "relay", "the relay needs epoll or poll, which "+runtime.GOOS+" lacks",
		"run it on Linux (WSL will do), macOS or another Unix")
}
