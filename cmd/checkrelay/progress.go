package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/checkrelay/checkrelay/internal/visible"
)

// progress keeps one line on standard error up to date, if that is a terminal.
type progress struct {
	mu   sync.Mutex
	text string
	stop func() // erases the line; it may be called more than once
}

func startProgress() *progress {
	p := &progress{text: "loading", stop: func() {}}
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return p
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(done) })
	p.stop = sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
	return p
}

func (p *progress) update(done, total int, running []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = fmt.Sprintf("%d/%d  %s", done, total, visible.Line(strings.Join(running, ", ")))
}

// draw overwrites the line with spaces instead of escape codes, which not every console takes.
func (p *progress) draw(done <-chan struct{}) {
	started, ticker := time.Now(), time.NewTicker(200*time.Millisecond)
	defer ticker.Stop()
	for {
		width, _, err := term.GetSize(int(os.Stderr.Fd()))
		if err != nil || width < 2 {
			width = 80
		}
		select {
		case <-done:
			fmt.Fprintf(os.Stderr, "\r%*s\r", width-1, "")
			return
		case <-ticker.C:
			p.mu.Lock()
			line := fmt.Sprintf("%3.0fs  %s", time.Since(started).Seconds(), p.text)
			p.mu.Unlock()
			fmt.Fprintf(os.Stderr, "\r%-*.*s", width-1, width-1, line)
		}
	}
}
