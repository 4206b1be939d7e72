package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/internal/term"
	"github.com/checkrelay/checkrelay/internal/verdict"
)

// A Session asks one solver process question after question, and resets it between
// them. After any fault it ends the process, and the next question starts another.
type Session struct {
	solver  *Solver
	timeout time.Duration
	process *process
}

type process struct {
	command *exec.Cmd
	input   io.WriteCloser
	output  io.ReadCloser
	lines   *bufio.Scanner
}

// NewSession returns a session that allows each question the given time.
func (s *Solver) NewSession(timeout time.Duration) *Session {
	return &Session{solver: s, timeout: timeout}
}

// Close ends the solver's process, if there is one.
func (s *Session) Close() {
	if s.process != nil {
		s.process.kill()
		_ = s.process.command.Wait() // it reports the kill
		s.process = nil
	}
}

// Check answers a script, with a model if it is sat. With no answer, the error says why.
func (s *Session) Check(ctx context.Context, script *Script) (verdict.Answer, *term.Model, error) {
	answer, err := s.check(ctx, script.body)
	if answer != verdict.Sat {
		return answer, nil, err
	}
	var reply string
	if request := script.valueRequest(); request != "" {
		if reply, err = s.exchange(ctx, request, func(line string) bool { return strings.HasPrefix(line, "((") }); err != nil {
			return verdict.NoAnswer, nil, err
		}
	}
	model, err := script.parseValues(reply)
	if err != nil {
		return verdict.NoAnswer, nil, fmt.Errorf("%s gave an unreadable model: %w", s.solver.Name, err)
	}
	return answer, model, nil
}

func (s *Session) check(ctx context.Context, script string) (verdict.Answer, error) {
	script = s.solver.tuned(script)
	if s.process != nil {
		script = "(reset)\n" + script
	}
	isAnswer := func(text string) bool { return text == "sat" || text == "unsat" || text == "unknown" }
	reply, err := s.exchange(ctx, script, isAnswer)
	if err == nil && reply != "sat" && reply != "unsat" {
		s.Close()
		err = fmt.Errorf("%s gave no answer: %.120q", s.solver.Name, reply)
	}
	if err != nil {
		return verdict.NoAnswer, err
	}
	return verdict.Answer(reply), nil
}

// endOfReply is echoed after every request, so that no reply is taken for that of another.
const endOfReply = "end-of-reply"

// maxReply bounds what a solver may print in answer to one request.
const maxReply = 64 << 20

// exchange sends a request and returns the reply, whose first line must be plausible.
func (s *Session) exchange(ctx context.Context, request string, plausible func(string) bool) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if s.process == nil {
		if err := s.start(); err != nil {
			return "", fmt.Errorf("starting %s: %w", s.solver.Name, err)
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.timeout, fmt.Errorf("%s timed out after %s", s.solver.Name, s.timeout))
	defer cancel()
	p := s.process
	spare := context.AfterFunc(ctx, p.kill)
	// A solver that has gone away shows as the end of its output.
	go func() { _, _ = io.WriteString(p.input, request+"\n(echo \""+endOfReply+"\")\n") }()
	reply, err := p.readReply(plausible)
	if !spare() {
		s.Close()
		return "", context.Cause(ctx)
	}
	if err != nil {
		s.Close()
		return "", fmt.Errorf("%s %w", s.solver.Name, err)
	}
	return reply, nil
}

func (s *Session) start() error {
	command := exec.Command(s.solver.path, s.solver.arguments(s.timeout)...)
	// Z3 frees its heap at each reset. If glibc keeps it, a small query costs half as much.
	command.Env = append([]string{"GLIBC_TUNABLES=glibc.malloc.trim_threshold=268435456:glibc.malloc.mmap_threshold=33554432:glibc.malloc.hugetlb=1"}, os.Environ()...)
	input, err := command.StdinPipe()
	if err != nil {
		return err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return err
	}
	s.process = &process{command, input, output, bufio.NewScanner(output)}
	s.process.lines.Buffer(nil, maxReply)
	return nil
}

// kill also closes the pipes, which a wrapper script's child would keep open.
func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended by itself
	p.input.Close()
	p.output.Close()
}

func (p *process) readReply(plausible func(string) bool) (string, error) {
	var reply strings.Builder
	for p.lines.Scan() {
		line := strings.TrimSpace(p.lines.Text())
		if reply.Len() == 0 && !plausible(line) || reply.Len() > maxReply {
			return "", fmt.Errorf("printed %.200q instead of an answer", line)
		}
		if strings.Trim(line, `"`) == endOfReply {
			return strings.TrimSpace(reply.String()), nil
		}
		reply.WriteString(line + "\n")
	}
	return "", errors.New("ended without an answer")
}
