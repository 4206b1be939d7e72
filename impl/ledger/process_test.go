package ledger

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/checkrelay/checkrelay/impl/ledger/internal/disk"
)

const recordsEach = 1000

func TestMain(m *testing.M) {
	if dir := os.Getenv("LEDGER_TEST_APPEND_TO"); dir != "" {
		appendAsChild(dir, os.Getenv("LEDGER_TEST_NAME"))
		return
	}
	os.Exit(m.Run())
}

// appendAsChild leaves one call open, and prints each acknowledgement. It starts
// on the first byte of its input and exits at the end of it.
func appendAsChild(dir, name string) {
	l := must(open(disk.Dir(dir), 50_000))
	run := NewRunID()
	defer must(l.HoldRun(run)).Close()
	fmt.Println(must(l.Append(call(run, name))), name)
	must(os.Stdin.Read(make([]byte, 1)))
	for i := range recordsEach {
		text := fmt.Sprintf("%s-%d", name, i)
		fmt.Println(must(l.Append(note(text))), text)
	}
	must(io.ReadAll(os.Stdin))
}

type child struct {
	*exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	callSeq uint64
}

func startChild(t *testing.T, dir, name string) *child {
	c := &child{Cmd: exec.CommandContext(t.Context(), must(os.Executable()))}
	c.Env = append(os.Environ(), "LEDGER_TEST_APPEND_TO="+dir, "LEDGER_TEST_NAME="+name)
	c.Stderr = os.Stderr
	c.input, c.output = must(c.StdinPipe()), bufio.NewReader(must(c.StdoutPipe()))
	check(t, c.Start())
	must(fmt.Fscanln(c.output, &c.callSeq, &name))
	return c
}

// collect reads up to n acknowledgements.
func (c *child) collect(promised promises, n int) (got int) {
	for ; got < n; got++ {
		var seq uint64
		var text string
		if _, err := fmt.Fscanln(c.output, &seq, &text); err != nil {
			break
		}
		promised[seq] = text
	}
	return got
}

func TestTwoProcessesOneKilled(t *testing.T) {
	dir, promised := t.TempDir(), promises{}
	victim, survivor := startChild(t, dir, "victim"), startChild(t, dir, "survivor")
	l := openDir(t, dir, 50_000)
	if closed := must(l.Recover()); len(closed) > 0 {
		t.Fatalf("recovery closed the calls of living runs: %v", closed)
	}
	must(victim.input.Write([]byte{1}))
	must(survivor.input.Write([]byte{1}))

	acknowledged := victim.collect(promised, recordsEach/5)
	check(t, victim.Process.Kill())
	acknowledged += victim.collect(promised, recordsEach)
	if victim.Wait() == nil {
		t.Fatal("the victim was not killed")
	}
	if got := survivor.collect(promised, recordsEach); got != recordsEach || len(promised) != acknowledged+got {
		t.Fatalf("%d and %d acknowledgements name %d different seqs", acknowledged, got, len(promised))
	}
	if closed := seqsOf(must(l.Recover())); !slices.Equal(closed, []uint64{victim.callSeq}) {
		t.Errorf("recovery closed %v, want only the victim's call %d", closed, victim.callSeq)
	}
	check(t, survivor.input.Close())
	check(t, survivor.Wait())

	verified := must(Verify(dir))
	for seq, text := range promised {
		if !bytes.Contains(verified.Records[seq].Data, []byte(`"`+text+`"`)) {
			t.Errorf("seq %d is %s, want %s", seq, verified.Records[seq].Data, text)
		}
	}
	t.Logf("the victim was killed after %d records", acknowledged)
}
