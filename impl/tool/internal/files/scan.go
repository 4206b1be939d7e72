package files

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync"

	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/pattern"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files/grep"
)

const (
	batchFiles = 32 // handing over each file alone costs as much as searching it
	maxWorkers = 16
)

// A scan searches files on all cores, and answers as if it took them in order.
type scan struct {
	workspace *gate.Workspace
	matcher   *grep.Matcher
	context   int
	limit     int
}

type batch struct {
	files []candidate
	found findings
	done  chan struct{}
}

func (s scan) run(ctx context.Context, start gate.Landing, glob pattern.List, found *findings) {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	// The walk gets ahead by no more than inOrder holds, which bounds memory.
	// Since work has room for all of that, a send on it never waits for long.
	inOrder, work := make(chan *batch, 8*workers), make(chan *batch, 8*workers)
	running.Go(func() {
		defer close(inOrder)
		defer close(work)
		for b := range s.batches(candidates(ctx, s.workspace, start, glob)) {
			select {
			case inOrder <- b:
				work <- b
			case <-ctx.Done():
				return
			}
		}
	})
	for range workers {
		running.Go(func() {
			scanner := s.matcher.Scanner(s.context)
			for b := range work {
				s.searchBatch(ctx, scanner, b)
			}
		})
	}
	found.Matches = []match{}
	for b := range inOrder {
		if <-b.done; !found.merge(&b.found) {
			return
		}
	}
}

func (s scan) batches(files iter.Seq[candidate]) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		b := s.newBatch()
		for file := range files {
			if b.files = append(b.files, file); len(b.files) == batchFiles {
				if !yield(b) {
					return
				}
				b = s.newBatch()
			}
		}
		yield(b)
	}
}

func (s scan) newBatch() *batch {
	return &batch{make([]candidate, 0, batchFiles), findings{limit: s.limit}, make(chan struct{})}
}

func (s scan) searchBatch(ctx context.Context, scanner *grep.Scanner, b *batch) {
	defer close(b.done)
	for _, file := range b.files {
		if ctx.Err() != nil || b.found.StoppedEarly {
			return
		}
		if err := s.searchFile(ctx, scanner, file, &b.found); errors.Is(err, grep.ErrBinary) {
			b.found.BinaryFiles++
		} else if err != nil {
			b.found.addProblem(problem{file.path, reason(err)})
		}
	}
}

func (s scan) searchFile(ctx context.Context, scanner *grep.Scanner, c candidate, found *findings) error {
	if c.err != nil {
		return c.err
	}
	file, _, err := s.workspace.Open(c.landing)
	if err != nil {
		return err
	}
	defer file.Close()
	return scanner.Scan(ctx, file, func(hit grep.Hit) bool { return found.addMatch(newMatch(c.path, hit)) })
}
