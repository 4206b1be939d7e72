package sandbox

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/checkrelay/checkrelay/impl/fault"
)

// drainTime bounds the wait for output from a process that could not be killed.
const drainTime = time.Second

// RunUnconfined runs a command with no sandbox. It kills the command's process
// group at the end, where there are such groups, but a child can leave that.
func RunUnconfined(ctx context.Context, command Command) (Result, error) {
	cmd := exec.Command(command.Words[0], command.Words[1:]...)
	cmd.Dir, cmd.Env = command.Dir, append([]string{}, command.Env...)
	return supervise(ctx, cmd, command, func() {})
}

// supervise runs cmd until it exits or its time is up, then kills its group,
// calls sweep, and takes the rest of its output.
func supervise(ctx context.Context, cmd *exec.Cmd, command Command, sweep func()) (Result, error) {
	// Linux sends the signal for a parent's death when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var out output
	defer out.drain()
	var err error
	if cmd.Stdout, err = out.pipe(command.Stdout); err != nil {
		return Result{}, err
	}
	if cmd.Stderr, err = out.pipe(command.Stderr); err != nil {
		return Result{}, err
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	ownGroup(cmd)
	if err := cmd.Start(); err != nil {
		return Result{}, fault.New(fault.ToolUnavailable, "start "+command.Words[0], err.Error(), "check that it is installed and on PATH")
	}
	ctx, cancel := context.WithTimeout(ctx, command.Timeout)
	defer cancel()
	disarm := context.AfterFunc(ctx, func() { killGroup(cmd.Process) })
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return Result{}, err
	}
	result := Result{ExitCode: exitCode(cmd.ProcessState)}
	if !disarm() {
		result.Stopped = ctx.Err()
	}
	killGroup(cmd.Process)
	sweep()
	return result, nil
}

// output copies from pipes of our own, since os/exec would wait for every
// process that holds one of its pipes.
type output struct {
	readers, writers []*os.File
	copying          sync.WaitGroup
}

func (o *output) pipe(to io.Writer) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err == nil {
		o.readers, o.writers = append(o.readers, reader), append(o.writers, writer)
		o.copying.Go(func() { _, _ = io.Copy(to, reader) }) // an error is the end of the output
	}
	return writer, err
}

func (o *output) drain() {
	closeAll := func(files []*os.File) {
		for _, file := range files {
			file.Close()
		}
	}
	closeAll(o.writers)
	timer := time.AfterFunc(drainTime, func() { closeAll(o.readers) })
	o.copying.Wait()
	timer.Stop()
	closeAll(o.readers)
}

// A Capture is a writer that keeps the start of what it is given and counts all of it.
type Capture struct {
	kept  []byte
	limit int
	total int64
}

// NewCapture returns a Capture that keeps limit bytes.
func NewCapture(limit int) *Capture { return &Capture{limit: limit} }

func (c *Capture) Write(p []byte) (int, error) {
	c.kept = append(c.kept, p[:min(len(p), c.limit-len(c.kept))]...)
	c.total += int64(len(p))
	return len(p), nil
}

// String returns what was kept.
func (c *Capture) String() string { return string(c.kept) }

// Total returns the number of bytes written.
func (c *Capture) Total() int64 { return c.total }
