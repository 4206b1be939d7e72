package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/checkrelay/checkrelay/impl/ledger"
	"github.com/checkrelay/checkrelay/internal/testenv"
)

// reviewPatience bounds a wait for something that must happen. No test waits it out.
const reviewPatience = 90 * time.Second

func startChromium(t *testing.T) context.Context {
	// chromedp adds --no-sandbox itself, and only as root.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.StartTimeout(reviewPatience), chromedp.WindowSize(1280, 1000),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A reviewScene is three processes on one new workspace: an agent's "toolgate
// serve", "toolgate review", and a browser on its page.
type reviewScene struct {
	*testing.T
	root    string
	agent   *mcp.ClientSession
	server  *exec.Cmd
	browser context.Context
}

func newReviewScene(t *testing.T, browser context.Context) *reviewScene {
	s := &reviewScene{T: t, root: t.TempDir(), browser: browser}
	var err error
	s.agent, err = mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command("toolgate", "serve", "--root", s.root)}, nil)
	s.check(err)
	t.Cleanup(func() { s.agent.Close() })

	s.server = exec.Command("toolgate", "review", "--root", s.root)
	out, err := s.server.StdoutPipe()
	s.check(err)
	s.check(s.server.Start())
	t.Cleanup(s.stopServer)
	url, err := bufio.NewReader(out).ReadString('\n')
	s.check(err)
	s.do(chromedp.Navigate(strings.TrimSpace(url)))
	s.see("main", "Nothing to review")
	return s
}

func (s *reviewScene) stopServer() {
	_ = s.server.Process.Kill() // it may have been stopped before
	_ = s.server.Wait()
}

func (s *reviewScene) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *reviewScene) write(doc, content string) {
	s.Helper()
	path := filepath.Join(s.root, doc)
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(content), 0o600))
}

func (s *reviewScene) wantFile(doc, want string) {
	s.Helper()
	got, err := os.ReadFile(filepath.Join(s.root, doc))
	if s.check(err); string(got) != want {
		s.Fatalf("%s holds %q, want %q", doc, got, want)
	}
}

// wantRecords verifies the whole ledger, and expects a record of the kind for each fragment of data.
func (s *reviewScene) wantRecords(kind string, fragments ...string) {
	s.Helper()
	verified, err := ledger.Verify(filepath.Join(s.root, ".toolgate", "ledger"))
	s.check(err)
	var got []string
	for _, record := range verified.Records {
		if record.Kind == kind {
			got = append(got, string(record.Data))
		}
	}
	for i := range max(len(got), len(fragments)) {
		if len(got) != len(fragments) || !strings.Contains(got[i], fragments[i]) {
			s.Fatalf("%s records:\n%s\nwant ones with:\n%s", kind, strings.Join(got, "\n"), strings.Join(fragments, "\n"))
		}
	}
}

// call makes a call over MCP, and returns its answer's JSON, which must hold want.
func (s *reviewScene) call(tool string, args map[string]any, want string) []byte {
	s.Helper()
	result, err := s.agent.CallTool(s.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	s.check(err)
	answer, err := json.Marshal(result.StructuredContent)
	if s.check(err); !strings.Contains(string(answer), want) {
		s.Fatalf("%s answers %s, want %s", tool, answer, want)
	}
	return answer
}

// A cardID gives the selectors of a card's parts.
type cardID string

func (id cardID) part(selector string) string {
	return fmt.Sprintf(`.card[data-id="%s"] %s`, id, selector)
}

func (id cardID) button(slice int, choice string) string {
	return id.part(fmt.Sprintf(`[data-slice="%d"] button[data-choice=%s]`, slice, choice))
}

func (s *reviewScene) offer(doc, before, after string) cardID {
	s.Helper()
	var result struct{ Proposal cardID }
	s.check(json.Unmarshal(s.call("proposal", map[string]any{"action": "offer", "path": doc, "old": before, "new": after}, `{"proposal":`), &result))
	return result.Proposal
}

func (s *reviewScene) do(steps ...chromedp.Action[chromedp.Void]) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.browser, reviewPatience)
	defer cancel()
	s.check(chromedp.Do(ctx, steps...))
}

// evaluate calls a JavaScript function in the page.
func evaluate[T any](s *reviewScene, function string, args ...any) T {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.browser, reviewPatience)
	defer cancel()
	list, err := json.Marshal(append([]any{}, args...))
	s.check(err)
	result, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list), chromedp.EvalAwaitPromise))
	s.check(err)
	return result
}

func (s *reviewScene) until(condition string, args ...any) {
	s.Helper()
	for deadline := time.Now().Add(reviewPatience); !evaluate[bool](s, condition, args...); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("never true of %q: %s\nThe page says:\n%s", args, condition, evaluate[string](s, `() => document.body.innerText`))
		}
	}
}

// see waits for a visible element that holds the text.
func (s *reviewScene) see(selector, text string) {
	s.Helper()
	s.until(`(selector, text) => [...document.querySelectorAll(selector)].some((e) => e.checkVisibility() && e.textContent.includes(text))`, selector, text)
}

func (s *reviewScene) seeNo(selector string) {
	s.Helper()
	s.until(`(selector) => !document.querySelector(selector)`, selector)
}

// click presses the mouse button over an element, one or more times in a row. It
// first lets the preview settle, which moves what is below it.
func (s *reviewScene) click(selector string, times int) {
	s.Helper()
	s.see(selector, "")
	s.seeNo(`[aria-busy=true]`)
	at := evaluate[[2]float64](s, `(selector) => {
		const target = document.querySelector(selector);
		target.scrollIntoView({ block: "center" });
		const box = target.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	}`, selector)
	for n := range times {
		s.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(n+1)))
	}
}

// press types as a keyboard does. chromedp.KeyEvent sends a key's text as an event
// of its own, which arrives even when the page has taken the key as a command.
func (s *reviewScene) press(keys string, modifiers ...chromedp.Modifier) {
	s.Helper()
	for _, key := range keys {
		events := kb.Encode(key) // down, the text if there is any, and up
		events[0].Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{events[0], events[len(events)-1]} {
			chromedp.KeyModifiers(modifiers...)(event)
			s.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
				_, err := chromedp.Call(ctx, input.DispatchKeyEvent, *event)
				return err
			}))
		}
	}
}
