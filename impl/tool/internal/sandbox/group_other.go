//go:build !unix

package sandbox

import (
	"os"
	"os/exec"
)

// There are no process groups here, so only the command itself is killed.

func ownGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) {
	_ = leader.Kill() // it fails if the command has ended
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
