package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkrelay/checkrelay/impl/fault"
)

const (
	maxLineBytes = 64 << 20
	// maxDepth is above what the pipeline takes, and below what the SDK does.
	maxDepth = 256
	// lastAnswers is how long calls may still take once the input has ended.
	lastAnswers = 2 * time.Second
)

// lines is an MCP transport of one JSON message a line. Unlike the SDK's own, it
// answers a bad line and goes on, so that the calls around it are not lost.
type lines struct {
	in       *bufio.Reader
	incoming chan jsonrpc.Message
	readErr  error // set before incoming is closed
	closed   chan struct{}
	close    sync.Once

	writing sync.Mutex
	out     io.Writer

	mu     sync.Mutex
	wanted map[jsonrpc.ID]bool // the unanswered calls; false once cancelled
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{in: bufio.NewReaderSize(in, 64<<10), out: out,
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), wanted: make(map[jsonrpc.ID]bool)}
}

func (l *lines) Connect(context.Context) (mcp.Connection, error) {
	go l.receive() // apart from Read, which Close must be able to end
	return l, nil
}

func (l *lines) SessionID() string { return "" }

func (l *lines) Close() error {
	l.close.Do(func() { close(l.closed) })
	return nil
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, more := <-l.incoming:
		if !more {
			return nil, l.readErr
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) receive() {
	defer close(l.incoming)
	for l.readErr == nil {
		var line []byte
		line, l.readErr = l.readLine()
		message := l.decode(line)
		if message == nil {
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			l.mu.Lock()
			l.wanted[request.ID] = true
			l.mu.Unlock()
		}
		select {
		case l.incoming <- message:
		case <-l.closed:
			l.readErr = io.EOF
			return
		}
	}
	for end := time.Now().Add(lastAnswers); l.unanswered() && time.Now().Before(end); {
		time.Sleep(2 * time.Millisecond)
	}
}

func (l *lines) unanswered() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.wanted) > 0
}

// readLine reads a whole line, but keeps little more than maxLineBytes of it.
func (l *lines) readLine() (line []byte, err error) {
	for {
		part, err := l.in.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode returns nil for a line that is blank, or that it has answered itself.
func (l *lines) decode(line []byte) jsonrpc.Message {
	if len(line) > maxLineBytes {
		l.refuse(jsonrpc.CodeInvalidRequest, nil, fmt.Sprintf("the message is over the limit of %d bytes", maxLineBytes))
		return nil
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) == 0 {
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		// If it only nests too deep, let the pipeline refuse it and record that.
		line = prune(line)
		message, err = jsonrpc.DecodeMessage(line)
	}
	var envelope struct{ ID json.RawMessage }
	switch {
	case !json.Valid(line):
		l.refuse(jsonrpc.CodeParseError, nil, "the line is not one JSON value")
	case err != nil:
		_ = json.Unmarshal(line, &envelope) // with no id, the answer has none
		l.refuse(jsonrpc.CodeInvalidRequest, envelope.ID, "the line is not one JSON-RPC 2.0 message")
	default:
		return message
	}
	return nil
}

// prune replaces each container that nests deeper than maxDepth with null.
func prune(text []byte) (pruned []byte) {
	depth, inString, escaped := 0, false, false
	for _, c := range text {
		keep := depth <= maxDepth
		switch {
		case inString:
			inString, escaped = escaped || c != '"', !escaped && c == '\\'
		case c == '"':
			inString = true
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth == maxDepth+1 {
				pruned, keep = append(pruned, "null"...), false
			}
		}
		if keep {
			pruned = append(pruned, c)
		}
	}
	return pruned
}

func (l *lines) refuse(code int64, id json.RawMessage, why string) {
	failure := fault.New(fault.InvalidArgs, "read a message", why, "send one JSON-RPC message on each line")
	data, _ := json.Marshal(failure)
	text, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: failure.Error(), Data: data}})
	_ = l.send(text) // the next answer meets the same failure, and reports it
}

// DropResponse is how the SDK says that the client has cancelled a call.
func (l *lines) DropResponse(id jsonrpc.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.wanted[id] {
		l.wanted[id] = false
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		l.mu.Lock()
		wanted, known := l.wanted[response.ID]
		delete(l.wanted, response.ID)
		l.mu.Unlock()
		if known && !wanted {
			return nil
		}
	}
	text, err := encode(message)
	if err != nil {
		return err
	}
	return l.send(text)
}

// encode spares a result, which the SDK has just encoded, from being scanned once more.
func encode(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil || len(response.Result) == 0 {
		return jsonrpc.EncodeMessage(message)
	}
	id, err := json.Marshal(response.ID.Raw())
	text := make([]byte, 0, len(id)+len(response.Result)+64)
	return fmt.Appendf(text, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, response.Result), err
}

func (l *lines) send(text []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(append(text, '\n'))
	return err
}
